package billing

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
	"terse/tests/support"
)

func TestBillingTakesOnlySignedEvents(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Pay(s.CheckOut("premium"))
	event := s.Stripe.TakeEvents()[0]
	for _, signature := range []string{
		"", "nonsense", fakes.StripeSignature(event+" ", time.Now()), fakes.StripeSignature(event, time.Now().Add(-6*time.Minute)),
	} {
		refused := s.WithHeader("Stripe-Signature", signature).Do(http.MethodPost, "/v1/stripe/events", event)
		require.Contains(t, refused.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "refused")
	}
	s.SendEvent("not JSON").Expect(http.StatusUnprocessableEntity)
	s.SendEvent(`{"data": {"object": {"customer": "cus_of_another_product"}}}`).Expect(http.StatusOK)
	s.SendEvent(`{"data": {"object": {"customer": null}}}`).Expect(http.StatusOK)
	s.SendEvent(event + strings.Repeat(" ", 1<<20)).Expect(http.StatusRequestEntityTooLarge)
	s.Stripe.SetDown(true)
	s.SendEvent(event).Expect(http.StatusServiceUnavailable)
	require.Equal(t, "free", s.Tier())

	s.Stripe.SetDown(false)
	s.SendEvent(event + strings.Repeat(" ", 200<<10)).Expect(http.StatusOK)
	require.Equal(t, "premium", s.Tier())
}

func TestBillingIgnoresTheOrderAndNumberOfEvents(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Pay(s.CheckOut("premium"))
	events := s.Stripe.TakeEvents()
	answers := harness.AtOnce(12, func(i int) *harness.Response { return s.SendEvent(events[i%len(events)]) })
	require.Equal(t, map[int]int{http.StatusOK: 12}, support.CountStatuses(answers))
	require.Equal(t, 1, strings.Count(s.Pat.Get("/v1/notices").Body, "now on the premium tier"))

	s.Stripe.SetStatus("canceled")
	for _, event := range slices.Backward(append(events, s.Stripe.TakeEvents()...)) {
		s.SendEvent(event).Expect(http.StatusOK)
		require.Equal(t, "free", s.Tier())
	}
}

func TestBillingKeepsTheLaterOfTwoOverlappingFetches(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Pay(s.CheckOut("premium"))
	s.Stripe.DelayNextList(func() { s.TierAt("canceled") })
	s.SendEvent(s.Stripe.TakeEvents()[0]).Expect(http.StatusOK)
	require.Equal(t, []string{"canceled"}, s.Stripe.Statuses())
	require.Equal(t, "free", s.Tier())
}

func TestBillingCatchesUpOnMissedEvents(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Pay(s.CheckOut("premium"))
	s.Clock.Advance(support.OneDay)
	harness.Eventually(t, "premium", s.Tier)

	s.Stripe.SetStatus("canceled")
	s.Stripe.SetDown(true)
	s.Clock.Advance(support.OneDay)
	harness.Eventually(t, true, func() bool { return strings.Contains(s.Log.String(), "reconcile subscriptions") })
	require.Equal(t, "premium", s.Tier(), "an outage takes nothing away")
	s.Stripe.SetDown(false)
	s.Clock.Advance(time.Hour)
	harness.Eventually(t, "free", s.Tier)
}

func TestBillingFollowsStatusAndPrice(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	checkout := s.CheckOut("premium")
	s.SetPrice("premium", "price_raised").Expect(http.StatusOK)
	s.Pay(checkout)
	for _, step := range [][2]string{{"incomplete", "free"}, {"trialing", "premium"}, {"paused", "free"}, {"active", "premium"}} {
		require.Equal(t, step[1], s.TierAt(step[0]), step[0])
	}
	tierFor := func(price string) string {
		s.Stripe.Change(func(subscription *fakes.StripeSubscription) { subscription.Price = price })
		s.Deliver()
		return s.Tier()
	}
	require.Equal(t, "team", tierFor(support.TeamPrice))
	s.SetPrice("team", "").Expect(http.StatusOK)
	require.Equal(t, "team", tierFor(support.TeamPrice), "a subscriber keeps a price that is no longer sold")
	require.Equal(t, "free", tierFor("price_of_another_product"))
	require.Equal(t, []string{"No tier"}, s.Badge())
}

func TestBillingGivesGraceAfterAFailedPayment(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	require.Equal(t, "premium", s.TierAt("past_due"))
	s.Clock.Advance(5 * support.OneDay)
	require.Equal(t, "premium", s.TierAt("active"))

	s.TierAt("past_due")
	s.Clock.Advance(7*support.OneDay - time.Hour)
	require.Equal(t, "premium", s.TierAt("past_due"), "the grace began again, but another failed try does not lengthen it")
	require.Equal(t, []string{"Payment failed"}, s.Badge())
	require.Equal(t, 2, strings.Count(s.Pat.Get("/v1/notices").Body, "A payment failed"))
	s.Clock.Advance(time.Hour)
	harness.Eventually(t, "free", s.Tier)
	require.Equal(t, "free", s.TierAt("unpaid"))
	require.Equal(t, []string{"Unpaid"}, s.Badge())
	s.CheckOut("premium").Expect(http.StatusConflict)
	require.Equal(t, "premium", s.TierAt("active"))
}

func TestBillingCancelsAtThePeriodsEnd(t *testing.T) {
	t.Parallel()
	for name, cancel := range map[string]func(*fakes.StripeSubscription){
		"cancel_at":            func(subscription *fakes.StripeSubscription) { subscription.CancelAt = subscription.PeriodEnd },
		"cancel_at_period_end": func(subscription *fakes.StripeSubscription) { subscription.CancelAtPeriodEnd = true },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := support.StartShop(t)
			s.Subscribe()
			s.Clock.Advance(fakes.StripePeriod - time.Hour)
			s.Stripe.Change(cancel)
			s.Deliver()
			require.Equal(t, "premium", s.Tier())
			require.Equal(t, []string{"Cancelled"}, s.Badge())
			s.Clock.Advance(time.Hour)
			harness.Eventually(t, "free", s.Tier)
		})
	}
}

func TestBillingNeverUndoesAGrant(t *testing.T) {
	t.Parallel()
	for granted, whilePaying := range map[string]string{"team": "team", "premium": "premium", "free": "premium"} {
		t.Run(granted, func(t *testing.T) {
			t.Parallel()
			s := support.StartShop(t)
			s.Subscribe()
			support.PatchUser(s.Root, s.Pat, harness.Fields{"tier": granted}).Expect(http.StatusOK)
			require.Equal(t, whilePaying, s.TierAt("active"))
			require.Equal(t, granted, s.TierAt("canceled"))
		})
	}
	t.Run("before subscribing", func(t *testing.T) {
		t.Parallel()
		s := support.StartShop(t)
		support.PatchUser(s.Root, s.Pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
		s.Pay(s.CheckOut("team"))
		require.Equal(t, "team", s.TierAt("active"))
		require.Equal(t, "premium", s.TierAt("canceled"))
	})
	t.Run("saving a quota is no grant", func(t *testing.T) {
		t.Parallel()
		s := support.StartShop(t)
		s.Subscribe()
		s.SignIn(s.Root).Submit(support.ConsolePath(s.Pat), url.Values{"tier": {"premium"}, "own_quota": {"99"}}).Expect(http.StatusSeeOther)
		require.Equal(t, "free", s.TierAt("canceled"))
	})
}
