package support

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// The prices that the fake Stripe knows.
const (
	PremiumPrice = "price_premium"
	TeamPrice    = "price_team"
)

// Shop is a site that sells premium and a larger team tier, with pat signed in on the free one.
type Shop struct {
	*harness.App
	Stripe    *fakes.Stripe
	Root, Pat *harness.User
	Session   *harness.Session
}

// StartShop starts a Shop and its fake Stripe.
func StartShop(t *testing.T) *Shop {
	t.Helper()
	s := &Shop{Stripe: fakes.NewStripe(t, PremiumPrice, TeamPrice)}
	s.App, s.Root, s.Pat = StartConsole(t, s.Stripe.Flags()...)
	s.Stripe.UseClock(s.Clock.Now)
	s.SetPrice("premium", PremiumPrice).Expect(http.StatusOK)
	s.Root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "team", "links": 50_000, "price": TeamPrice, "listed": true}).
		Expect(http.StatusCreated)
	s.Session = s.SignIn(s.Pat)
	return s
}

// SetPrice gives a tier a Stripe price.
func (s *Shop) SetPrice(tier, price string) *harness.Response {
	return s.Root.Do(http.MethodPatch, "/v1/admin/tiers/"+tier, harness.Fields{"price": price})
}

// CheckOut presses the button that buys a tier.
func (s *Shop) CheckOut(tier string) *harness.Response {
	return s.Session.Submit("/app/upgrade/checkout", url.Values{"tier": {tier}})
}

// Pay follows a checkout to Stripe, and pays there.
func (s *Shop) Pay(checkout *harness.Response) *harness.Response {
	return s.Do(http.MethodPost, checkout.Expect(http.StatusSeeOther).Location, nil)
}

// Subscribe buys premium, and delivers the events that follow.
func (s *Shop) Subscribe() {
	s.Pay(s.CheckOut("premium")).Expect(http.StatusSeeOther)
	s.Deliver()
}

// SendEvent posts an event, signed as Stripe would.
func (s *Shop) SendEvent(event string) *harness.Response {
	return s.WithHeader("Stripe-Signature", fakes.StripeSignature(event, time.Now())).Do(http.MethodPost, "/v1/stripe/events", event)
}

// Deliver sends every event that Stripe has waiting.
func (s *Shop) Deliver() {
	for _, event := range s.Stripe.TakeEvents() {
		s.SendEvent(event).Expect(http.StatusOK)
	}
}

// Tier is the tier that pat is on.
func (s *Shop) Tier() string { return s.Pat.Me().Tier }

// TierAt moves the subscription to a status, delivers the events, and returns pat's tier.
func (s *Shop) TierAt(status string) string {
	s.Stripe.SetStatus(status)
	s.Deliver()
	return s.Tier()
}

// Badge is the subscription's status, as the upgrade page shows it.
func (s *Shop) Badge() []string {
	return Shown(s.SignIn(s.Pat).Open("/app/upgrade").Expect(http.StatusOK).HTML(), "#subscription .badge")
}

// MoveToTier changes a user's tier.
func MoveToTier(t *testing.T, app *harness.App, user *harness.User, tier string) {
	t.Helper()
	_, err := app.Server.Accounts.Set(t.Context(), access.Operator, user.Email, accounts.Changes{Tier: &tier})
	require.NoError(t, err)
}

// RequireOverQuota requires a refusal for the quota, and returns its detail.
func RequireOverQuota(response *harness.Response) string {
	return response.ExpectProblem(http.StatusForbidden, "quota-exceeded")
}

// StoredURLCount reads the count behind /v1/me, which shows expired links as released before they are.
func StoredURLCount(t *testing.T, app *harness.App, user *harness.User) (count int) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Raw("SELECT url_count FROM users WHERE id = ?", user.Actor.UserID).Scan(&count).Error)
	return count
}
