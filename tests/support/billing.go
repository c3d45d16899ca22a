package tests

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"terse/tests/fakes"
	"terse/tests/harness"
)

const (
	premiumPrice = "price_premium"
	teamPrice    = "price_team"
)

// shop is a site that sells premium and a larger team tier, with pat signed in on the free one.
type shop struct {
	*harness.App
	stripe    *fakes.Stripe
	root, pat *harness.User
	session   *harness.Session
}

func startShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{stripe: fakes.NewStripe(t, premiumPrice, teamPrice)}
	s.App, s.root, s.pat = startConsole(t, s.stripe.Flags()...)
	s.stripe.UseClock(s.Clock.Now)
	s.setPrice("premium", premiumPrice).Expect(http.StatusOK)
	s.root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "team", "links": 50_000, "price": teamPrice, "listed": true}).Expect(http.StatusCreated)
	s.session = s.SignIn(s.pat)
	return s
}

func (s *shop) setPrice(tier, price string) *harness.Response {
	return s.root.Do(http.MethodPatch, "/v1/admin/tiers/"+tier, harness.Fields{"price": price})
}

func (s *shop) checkOut(tier string) *harness.Response {
	return s.session.Submit("/app/upgrade/checkout", url.Values{"tier": {tier}})
}

func (s *shop) pay(checkout *harness.Response) *harness.Response {
	return s.Do(http.MethodPost, checkout.Expect(http.StatusSeeOther).Location, nil)
}

func (s *shop) subscribe() {
	s.pay(s.checkOut("premium")).Expect(http.StatusSeeOther)
	s.deliver()
}

func (s *shop) sendEvent(event string) *harness.Response {
	return s.WithHeader("Stripe-Signature", fakes.StripeSignature(event, time.Now())).Do(http.MethodPost, "/v1/stripe/events", event)
}

func (s *shop) deliver() {
	for _, event := range s.stripe.TakeEvents() {
		s.sendEvent(event).Expect(http.StatusOK)
	}
}

func (s *shop) tier() string { return s.pat.Me().Tier }

// tierAt moves the subscription to a status, delivers the events, and returns pat's tier.
func (s *shop) tierAt(status string) string {
	s.stripe.SetStatus(status)
	s.deliver()
	return s.tier()
}

func (s *shop) badge() []string {
	return shown(s.SignIn(s.pat).Open("/app/upgrade").Expect(http.StatusOK).HTML(), "#subscription .badge")
}
