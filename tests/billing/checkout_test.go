package tests

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestBillingReturnURLGrantsNothingByItself(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	checkout := s.checkOut("premium")
	s.session.Follow(s.session.Get("/app/upgrade/return")).Expect(http.StatusOK)
	require.Equal(t, "free", s.tier())

	page := s.session.Follow(s.pay(checkout)).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Premium"}, shown(page, ".tier.current h2"), "no event has come yet")
	require.Empty(t, shown(page, ".tier button"))

	other := s.SignIn(s.root)
	require.Empty(t, shown(other.Open("/app/upgrade").HTML(), "#subscription"))
	other.Submit("/app/upgrade/portal", nil).Expect(http.StatusConflict)
	require.Equal(t, "free", s.root.Me().Tier)
}

func TestBillingSellsOneSubscriptionHoweverOftenOneClicks(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	clicks := harness.AtOnce(6, func(int) *harness.Response { return s.checkOut("premium") })
	for _, click := range clicks {
		require.Equal(t, clicks[0].Location, click.Expect(http.StatusSeeOther).Location)
	}
	require.Equal(t, 1, s.stripe.Customers())

	otherTab := s.checkOut("team")
	s.pay(clicks[0]).Expect(http.StatusGone)
	s.pay(otherTab).Expect(http.StatusSeeOther)
	require.Contains(t, s.checkOut("premium").Expect(http.StatusConflict).Body, "already have a subscription", "no event has come yet")
	require.Equal(t, []string{"active"}, s.stripe.Statuses())
	require.Equal(t, "team", s.tier())

	require.Equal(t, "free", s.tierAt("canceled"))
	s.subscribe()
	require.Equal(t, "premium", s.tier())
	require.Equal(t, 1, s.stripe.Customers())
}

func TestBillingCheckoutRefusalsAndRecovery(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.root.Do(http.MethodPatch, "/v1/admin/tiers/team", harness.Fields{"listed": false}).Expect(http.StatusOK)
	for _, tier := range []string{"team", "gold", "", "\x00"} {
		require.Contains(t, shown(s.checkOut(tier).HTML(), "[role=alert]")[0], "not on offer")
	}
	s.checkOut("free").Expect(http.StatusConflict)
	s.session.Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusConflict)
	s.session.Submit("/app/upgrade/checkout", url.Values{"tier": {"premium"}, "_csrf": {"stale"}}).Expect(http.StatusForbidden)

	s.setPrice("premium", "price_mistyped").Expect(http.StatusOK)
	require.NotContains(t, s.checkOut("premium").Expect(http.StatusServiceUnavailable).Body, "price_mistyped")
	require.Contains(t, s.Log.String(), "No such price")
	s.setPrice("premium", premiumPrice).Expect(http.StatusOK)

	abandoned := s.checkOut("premium")
	s.Clock.Advance(2 * oneDay)
	require.NotEqual(t, abandoned.Location, s.checkOut("premium").Expect(http.StatusSeeOther).Location)

	s.stripe.Wipe()
	s.subscribe()
	require.Equal(t, "premium", s.tier())
}

func TestBillingCancelLeavesNothingToCharge(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	cancel := func() error { return s.Server.Billing.Cancel(t.Context(), s.pat.Actor.UserID) }
	require.NoError(t, cancel())
	open := s.checkOut("premium")
	require.NoError(t, cancel())
	s.pay(open).Expect(http.StatusGone)

	s.pay(s.checkOut("premium")).Expect(http.StatusSeeOther)
	s.stripe.SetDown(true)
	require.Error(t, cancel())
	s.stripe.SetDown(false)
	require.NoError(t, cancel())
	require.Equal(t, []string{"canceled"}, s.stripe.Statuses())
}

func TestBillingPriceIsSetEverywhere(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	require.Contains(t, s.setPrice("premium", "prod_1").Body, "begins with price_")
	require.Contains(t, s.setPrice("free", "price_1").Body, "cannot have a price")
	require.Contains(t, s.setPrice("premium", teamPrice).ExpectProblem(http.StatusConflict, "conflict"), "team tier")
	require.Contains(t, s.MustRun("tier", "set", "premium", "--price", "price_2"), " price=price_2")

	console := s.SignIn(s.root)
	form, page := url.Values{"listed": {"on"}}, console.Open("/admin/tiers/2").HTML()
	for _, input := range page.Find("#tier input[type=text]").EachIter() {
		form.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	require.Equal(t, "price_2", form.Get("price"))
	form.Set("price", teamPrice)
	require.Equal(t, teamPrice, console.Submit("/admin/tiers/2", form).Expect(http.StatusConflict).HTML().Find("#price[aria-invalid]").AttrOr("value", ""))
	form.Set("price", "price_3")
	form.Set("confirmed", "yes")
	console.Submit("/admin/tiers/2", form).Expect(http.StatusSeeOther)
	require.Contains(t, auditLines(s.root, "")[0], "Price: price_2 → price_3")

	require.NotContains(t, s.MustRun("tier", "set", "premium", "--price="), "price=")
	require.Equal(t, []string{"Premium"}, shown(s.session.Open("/app/upgrade").HTML(), "#request option"))
}

func TestBillingIsMentionedWhereAnAdminSuspends(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	console := s.SignIn(s.root)
	require.NotContains(t, console.Open(consolePath(s.pat)).Body, "Cancel it in Stripe")
	s.subscribe()
	require.Contains(t, console.Open(consolePath(s.pat)).Body, "Cancel it in Stripe")
}
