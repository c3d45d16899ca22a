package billing

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestBillingReturnURLGrantsNothingByItself(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	checkout := s.CheckOut("premium")
	s.Session.Follow(s.Session.Get("/app/upgrade/return")).Expect(http.StatusOK)
	require.Equal(t, "free", s.Tier())

	page := s.Session.Follow(s.Pay(checkout)).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Premium"}, support.Shown(page, ".tier.current h2"), "no event has come yet")
	require.Empty(t, support.Shown(page, ".tier button"))

	other := s.SignIn(s.Root)
	require.Empty(t, support.Shown(other.Open("/app/upgrade").HTML(), "#subscription"))
	other.Submit("/app/upgrade/portal", nil).Expect(http.StatusConflict)
	require.Equal(t, "free", s.Root.Me().Tier)
}

func TestBillingSellsOneSubscriptionHoweverOftenOneClicks(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	clicks := harness.AtOnce(6, func(int) *harness.Response { return s.CheckOut("premium") })
	for _, click := range clicks {
		require.Equal(t, clicks[0].Location, click.Expect(http.StatusSeeOther).Location)
	}
	require.Equal(t, 1, s.Stripe.Customers())

	otherTab := s.CheckOut("team")
	s.Pay(clicks[0]).Expect(http.StatusGone)
	s.Pay(otherTab).Expect(http.StatusSeeOther)
	require.Contains(t, s.CheckOut("premium").Expect(http.StatusConflict).Body, "already have a subscription", "no event has come yet")
	require.Equal(t, []string{"active"}, s.Stripe.Statuses())
	require.Equal(t, "team", s.Tier())

	require.Equal(t, "free", s.TierAt("canceled"))
	s.Subscribe()
	require.Equal(t, "premium", s.Tier())
	require.Equal(t, 1, s.Stripe.Customers())
}

func TestBillingCheckoutRefusalsAndRecovery(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Root.Do(http.MethodPatch, "/v1/admin/tiers/team", harness.Fields{"listed": false}).Expect(http.StatusOK)
	for _, tier := range []string{"team", "gold", "", "\x00"} {
		require.Contains(t, support.Shown(s.CheckOut(tier).HTML(), "[role=alert]")[0], "not on offer")
	}
	s.CheckOut("free").Expect(http.StatusConflict)
	s.Session.Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusConflict)
	s.Session.Submit("/app/upgrade/checkout", url.Values{"tier": {"premium"}, "_csrf": {"stale"}}).Expect(http.StatusForbidden)

	s.SetPrice("premium", "price_mistyped").Expect(http.StatusOK)
	require.NotContains(t, s.CheckOut("premium").Expect(http.StatusServiceUnavailable).Body, "price_mistyped")
	require.Contains(t, s.Log.String(), "No such price")
	s.SetPrice("premium", support.PremiumPrice).Expect(http.StatusOK)

	abandoned := s.CheckOut("premium")
	s.Clock.Advance(2 * support.OneDay)
	require.NotEqual(t, abandoned.Location, s.CheckOut("premium").Expect(http.StatusSeeOther).Location)

	s.Stripe.Wipe()
	s.Subscribe()
	require.Equal(t, "premium", s.Tier())
}

func TestBillingCancelLeavesNothingToCharge(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	cancel := func() error { return s.Server.Billing.Cancel(t.Context(), s.Pat.Actor.UserID) }
	require.NoError(t, cancel())
	open := s.CheckOut("premium")
	require.NoError(t, cancel())
	s.Pay(open).Expect(http.StatusGone)

	s.Pay(s.CheckOut("premium")).Expect(http.StatusSeeOther)
	s.Stripe.SetDown(true)
	require.Error(t, cancel())
	s.Stripe.SetDown(false)
	require.NoError(t, cancel())
	require.Equal(t, []string{"canceled"}, s.Stripe.Statuses())
}

func TestBillingPriceIsSetEverywhere(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	require.Contains(t, s.SetPrice("premium", "prod_1").Body, "begins with price_")
	require.Contains(t, s.SetPrice("free", "price_1").Body, "cannot have a price")
	require.Contains(t, s.SetPrice("premium", support.TeamPrice).ExpectProblem(http.StatusConflict, "conflict"), "team tier")
	require.Contains(t, s.MustRun("tier", "set", "premium", "--price", "price_2"), " price=price_2")

	console := s.SignIn(s.Root)
	form, page := url.Values{"listed": {"on"}}, console.Open("/admin/tiers/2").HTML()
	for _, input := range page.Find("#tier input[type=text]").EachIter() {
		form.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	require.Equal(t, "price_2", form.Get("price"))
	form.Set("price", support.TeamPrice)
	require.Equal(t, support.TeamPrice,
		console.Submit("/admin/tiers/2", form).Expect(http.StatusConflict).HTML().Find("#price[aria-invalid]").AttrOr("value", ""))
	form.Set("price", "price_3")
	form.Set("confirmed", "yes")
	console.Submit("/admin/tiers/2", form).Expect(http.StatusSeeOther)
	require.Contains(t, support.AuditLines(s.Root, "")[0], "Price: price_2 → price_3")

	require.NotContains(t, s.MustRun("tier", "set", "premium", "--price="), "price=")
	require.Equal(t, []string{"Premium"}, support.Shown(s.Session.Open("/app/upgrade").HTML(), "#request option"))
}

func TestBillingIsMentionedWhereAnAdminSuspends(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	console := s.SignIn(s.Root)
	require.NotContains(t, console.Open(support.ConsolePath(s.Pat)).Body, "Cancel it in Stripe")
	s.Subscribe()
	require.Contains(t, console.Open(support.ConsolePath(s.Pat)).Body, "Cancel it in Stripe")
}
