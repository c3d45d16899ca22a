package tests

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

func TestBillingTakesOnlySignedEvents(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.pay(s.checkOut("premium"))
	event := s.stripe.TakeEvents()[0]
	for _, signature := range []string{"", "nonsense", fakes.StripeSignature(event+" ", time.Now()), fakes.StripeSignature(event, time.Now().Add(-6*time.Minute))} {
		refused := s.WithHeader("Stripe-Signature", signature).Do(http.MethodPost, "/v1/stripe/events", event)
		require.Contains(t, refused.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "refused")
	}
	s.sendEvent("not JSON").Expect(http.StatusUnprocessableEntity)
	s.sendEvent(`{"data": {"object": {"customer": "cus_of_another_product"}}}`).Expect(http.StatusOK)
	s.sendEvent(`{"data": {"object": {"customer": null}}}`).Expect(http.StatusOK)
	s.sendEvent(event + strings.Repeat(" ", 1<<20)).Expect(http.StatusRequestEntityTooLarge)
	s.stripe.SetDown(true)
	s.sendEvent(event).Expect(http.StatusServiceUnavailable)
	require.Equal(t, "free", s.tier())

	s.stripe.SetDown(false)
	s.sendEvent(event + strings.Repeat(" ", 200<<10)).Expect(http.StatusOK)
	require.Equal(t, "premium", s.tier())
}

func TestBillingIgnoresTheOrderAndNumberOfEvents(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.pay(s.checkOut("premium"))
	events := s.stripe.TakeEvents()
	answers := harness.AtOnce(12, func(i int) *harness.Response { return s.sendEvent(events[i%len(events)]) })
	require.Equal(t, map[int]int{http.StatusOK: 12}, countStatuses(answers))
	require.Equal(t, 1, strings.Count(s.pat.Get("/v1/notices").Body, "now on the premium tier"))

	s.stripe.SetStatus("canceled")
	for _, event := range slices.Backward(append(events, s.stripe.TakeEvents()...)) {
		s.sendEvent(event).Expect(http.StatusOK)
		require.Equal(t, "free", s.tier())
	}
}

func TestBillingKeepsTheLaterOfTwoOverlappingFetches(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.pay(s.checkOut("premium"))
	s.stripe.DelayNextList(func() { s.tierAt("canceled") })
	s.sendEvent(s.stripe.TakeEvents()[0]).Expect(http.StatusOK)
	require.Equal(t, []string{"canceled"}, s.stripe.Statuses())
	require.Equal(t, "free", s.tier())
}

func TestBillingCatchesUpOnMissedEvents(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.pay(s.checkOut("premium"))
	s.Clock.Advance(oneDay)
	harness.Eventually(t, "premium", s.tier)

	s.stripe.SetStatus("canceled")
	s.stripe.SetDown(true)
	s.Clock.Advance(oneDay)
	harness.Eventually(t, true, func() bool { return strings.Contains(s.Log.String(), "reconcile subscriptions") })
	require.Equal(t, "premium", s.tier(), "an outage takes nothing away")
	s.stripe.SetDown(false)
	s.Clock.Advance(time.Hour)
	harness.Eventually(t, "free", s.tier)
}

func TestBillingFollowsStatusAndPrice(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	checkout := s.checkOut("premium")
	s.setPrice("premium", "price_raised").Expect(http.StatusOK)
	s.pay(checkout)
	for _, step := range [][2]string{{"incomplete", "free"}, {"trialing", "premium"}, {"paused", "free"}, {"active", "premium"}} {
		require.Equal(t, step[1], s.tierAt(step[0]), step[0])
	}
	tierFor := func(price string) string {
		s.stripe.Change(func(subscription *fakes.StripeSubscription) { subscription.Price = price })
		s.deliver()
		return s.tier()
	}
	require.Equal(t, "team", tierFor(teamPrice))
	s.setPrice("team", "").Expect(http.StatusOK)
	require.Equal(t, "team", tierFor(teamPrice), "a subscriber keeps a price that is no longer sold")
	require.Equal(t, "free", tierFor("price_of_another_product"))
	require.Equal(t, []string{"No tier"}, s.badge())
}

func TestBillingGivesGraceAfterAFailedPayment(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	require.Equal(t, "premium", s.tierAt("past_due"))
	s.Clock.Advance(5 * oneDay)
	require.Equal(t, "premium", s.tierAt("active"))

	s.tierAt("past_due")
	s.Clock.Advance(7*oneDay - time.Hour)
	require.Equal(t, "premium", s.tierAt("past_due"), "the grace began again, but another failed try does not lengthen it")
	require.Equal(t, []string{"Payment failed"}, s.badge())
	require.Equal(t, 2, strings.Count(s.pat.Get("/v1/notices").Body, "A payment failed"))
	s.Clock.Advance(time.Hour)
	harness.Eventually(t, "free", s.tier)
	require.Equal(t, "free", s.tierAt("unpaid"))
	require.Equal(t, []string{"Unpaid"}, s.badge())
	s.checkOut("premium").Expect(http.StatusConflict)
	require.Equal(t, "premium", s.tierAt("active"))
}

func TestBillingCancelsAtThePeriodsEnd(t *testing.T) {
	t.Parallel()
	for name, cancel := range map[string]func(*fakes.StripeSubscription){
		"cancel_at":            func(subscription *fakes.StripeSubscription) { subscription.CancelAt = subscription.PeriodEnd },
		"cancel_at_period_end": func(subscription *fakes.StripeSubscription) { subscription.CancelAtPeriodEnd = true },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startShop(t)
			s.subscribe()
			s.Clock.Advance(fakes.StripePeriod - time.Hour)
			s.stripe.Change(cancel)
			s.deliver()
			require.Equal(t, "premium", s.tier())
			require.Equal(t, []string{"Cancelled"}, s.badge())
			s.Clock.Advance(time.Hour)
			harness.Eventually(t, "free", s.tier)
		})
	}
}

func TestBillingNeverUndoesAGrant(t *testing.T) {
	t.Parallel()
	for granted, whilePaying := range map[string]string{"team": "team", "premium": "premium", "free": "premium"} {
		t.Run(granted, func(t *testing.T) {
			t.Parallel()
			s := startShop(t)
			s.subscribe()
			patchUser(s.root, s.pat, harness.Fields{"tier": granted}).Expect(http.StatusOK)
			require.Equal(t, whilePaying, s.tierAt("active"))
			require.Equal(t, granted, s.tierAt("canceled"))
		})
	}
	t.Run("before subscribing", func(t *testing.T) {
		t.Parallel()
		s := startShop(t)
		patchUser(s.root, s.pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
		s.pay(s.checkOut("team"))
		require.Equal(t, "team", s.tierAt("active"))
		require.Equal(t, "premium", s.tierAt("canceled"))
	})
	t.Run("saving a quota is no grant", func(t *testing.T) {
		t.Parallel()
		s := startShop(t)
		s.subscribe()
		s.SignIn(s.root).Submit(consolePath(s.pat), url.Values{"tier": {"premium"}, "own_quota": {"99"}}).Expect(http.StatusSeeOther)
		require.Equal(t, "free", s.tierAt("canceled"))
	})
}
