package tests

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

func TestBillingWithAKeyOfTheWrongModeTakesNothingAway(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	link := s.pat.Shorten(somePage)
	s.Stop()
	s.App = s.Another("--stripe-key=" + fakes.StripeLiveKey)
	s.pat = s.pat.On(s.Client)
	s.session = s.SignIn(s.pat)

	s.session.Get("/app/upgrade/return").Expect(http.StatusSeeOther)
	require.Equal(t, "premium", s.tier())
	s.Clock.Advance(oneDay)
	harness.Eventually(t, true, func() bool { return strings.Contains(s.Log.String(), "reconcile subscriptions") })
	require.Contains(t, s.Log.String(), "TERSE_STRIPE_KEY")
	require.Contains(t, s.root.On(s.Client).Get("/v1/admin/overview").Body, "have no such customer")
	require.Equal(t, "premium", s.tier())
	require.Nil(t, s.pat.Link(link.Code).ExpiresAt)

	s.checkOut("team").Expect(http.StatusServiceUnavailable)
	deleteAccount(s.SignIn(s.pat)).Expect(http.StatusServiceUnavailable)
	require.Equal(t, []string{"Active"}, s.badge(), "the account stays while its subscription cannot be cancelled")
}

func TestBillingEndsTheTierOfACustomerWhoWasDeletedInStripe(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	s.stripe.DeleteCustomers()
	s.deliver()
	require.Equal(t, "free", s.tier())
	s.subscribe()
	require.Equal(t, "premium", s.tier())
}

func TestBillingForgetsOnRequestASubscriberWhomStripeDoesNotKnow(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	forget := func() error { return s.Server.Billing.Forget(t.Context(), s.pat.Actor.UserID) }
	require.ErrorContains(t, forget(), "Cancel the subscription there")

	s.stripe.Wipe()
	s.session.Get("/app/upgrade/return").Expect(http.StatusSeeOther)
	require.Equal(t, "premium", s.tier(), "Stripe answers the same to another account's key")
	require.Contains(t, s.With(s.stripe.Environment()...).MustRun("user", "forget-subscription", s.pat.Email), "tier=free")
	require.Contains(t, auditLines(s.root, "")[0], "forget subscription")
	require.ErrorContains(t, forget(), "no subscription")
	s.subscribe()
	require.Equal(t, "premium", s.tier())
}
