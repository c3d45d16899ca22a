package billing

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestBillingWithAKeyOfTheWrongModeTakesNothingAway(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	link := s.Pat.Shorten(support.SomePage)
	s.Stop()
	s.App = s.Another("--stripe-key=" + fakes.StripeLiveKey)
	s.Pat = s.Pat.On(s.Client)
	s.Session = s.SignIn(s.Pat)

	s.Session.Get("/app/upgrade/return").Expect(http.StatusSeeOther)
	require.Equal(t, "premium", s.Tier())
	s.Clock.Advance(support.OneDay)
	harness.Eventually(t, true, func() bool { return strings.Contains(s.Log.String(), "reconcile subscriptions") })
	require.Contains(t, s.Log.String(), "TERSE_STRIPE_KEY")
	require.Contains(t, s.Root.On(s.Client).Get("/v1/admin/overview").Body, "have no such customer")
	require.Equal(t, "premium", s.Tier())
	require.Nil(t, s.Pat.Link(link.Code).ExpiresAt)

	s.CheckOut("team").Expect(http.StatusServiceUnavailable)
	support.DeleteAccount(s.SignIn(s.Pat)).Expect(http.StatusServiceUnavailable)
	require.Equal(t, []string{"Active"}, s.Badge(), "the account stays while its subscription cannot be cancelled")
}

func TestBillingEndsTheTierOfACustomerWhoWasDeletedInStripe(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	s.Stripe.DeleteCustomers()
	s.Deliver()
	require.Equal(t, "free", s.Tier())
	s.Subscribe()
	require.Equal(t, "premium", s.Tier())
}

func TestBillingForgetsOnRequestASubscriberWhomStripeDoesNotKnow(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	forget := func() error { return s.Server.Billing.Forget(t.Context(), s.Pat.Actor.UserID) }
	require.ErrorContains(t, forget(), "Cancel the subscription there")

	s.Stripe.Wipe()
	s.Session.Get("/app/upgrade/return").Expect(http.StatusSeeOther)
	require.Equal(t, "premium", s.Tier(), "Stripe answers the same to another account's key")
	require.Contains(t, s.With(s.Stripe.Environment()...).MustRun("user", "forget-subscription", s.Pat.Email), "tier=free")
	require.Contains(t, support.AuditLines(s.Root, "")[0], "forget subscription")
	require.ErrorContains(t, forget(), "no subscription")
	s.Subscribe()
	require.Equal(t, "premium", s.Tier())
}
