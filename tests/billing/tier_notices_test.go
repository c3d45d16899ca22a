package billing

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestCancellingWarnsAtOnceAndBeforeTheEndWithTheAccountsFigures(t *testing.T) {
	t.Parallel()
	dns := fakes.StartDNS(t)
	s := &support.Shop{Stripe: fakes.NewStripe(t, support.PremiumPrice)}
	s.App, s.Root, s.Pat = support.StartConsole(t, slices.Concat(s.Stripe.Flags(), []string{dns.Flag(), support.AllowPrivate})...)
	s.Clock.Freeze(support.UTCInstant(t, "2041-03-01 12:00:00"))
	s.Stripe.UseClock(s.Clock.Now)
	s.SetPrice("premium", support.PremiumPrice).Expect(http.StatusOK)
	s.Session = s.SignIn(s.Pat)
	s.Subscribe()

	links := support.ShortenMany(s.Pat, 13)
	support.ShortenUntil(s.Pat, s.Clock.Now().Add(support.OneDay))
	support.ShortenMany(s.Premium("neighbour@example.com"), 2)
	support.VisitTimes(s.Client, links[0], 3)
	s.Pat.AwaitClicks(links[0].Code, 3)
	support.HoldDomain(t, s.Pat, dns, support.CustomHost)
	support.JoinTeam(t, s.App, s.Pat, s.User("editor@example.com"), "editor")
	support.AddWebhook(s.Pat, support.StartReceiver(t).URL, "link.blocked")

	s.Pay(s.Session.Submit("/app/upgrade/portal", nil)).Expect(http.StatusSeeOther)
	s.Deliver()
	figures := func(over string) []string {
		return []string{
			over + " over the limit of 10", "on 30 April 2041", "1 custom domain", "1 member", "Paused", "1 webhook",
			"3 clicks", "erased for good on 30 April 2041",
		}
	}
	support.RequireToldOnce(t, s.Pat, "subscription is cancelled", append(figures("3"), "31 March 2041", "13 links")...)
	require.Contains(t, s.Session.Open("/app/upgrade").HTML().Find("#subscription").Text(), "3 over the limit of 10")
	s.TierAt("active")
	require.Empty(t, support.NoticesTitled(s.Pat, "ends soon"))

	s.Pat.Delete(links[12].Code).Expect(http.StatusNoContent)
	s.Clock.Advance(27 * support.OneDay)
	harness.Eventually(t, 1, func() int { return len(support.NoticesTitled(s.Pat, "ends soon")) })
	s.Clock.Advance(support.OneDay)
	s.TierAt("active")
	support.RequireToldOnce(t, s.Pat, "ends soon", figures("2")...)
	support.RequireToldOnce(t, s.Pat, "subscription is cancelled")

	s.Clock.Advance(2 * support.OneDay)
	harness.Eventually(t, "free", s.Tier)
	require.NotContains(t, support.RequireToldOnce(t, s.Pat, "now on the free tier", figures("2")...), "unless you renew")
	require.Equal(t, support.UTCInstant(t, "2041-04-30 12:00:00"), s.Pat.Link(links[0].Code).ExpiresAt.UTC())
	s.Pat.Renew(links[0].Code).ExpectProblem(http.StatusForbidden, "quota-exceeded")

	s.Clock.Advance(28 * support.OneDay)
	require.NoError(t, s.Server.Notices.WarnOfExpiry(t.Context()))
	require.NotContains(t, support.RequireToldOnce(t, s.Pat, "12 links of yours expire soon", "Renewing is refused"), "Renew those")

	support.PatchUser(s.Root, s.Pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	require.Contains(t, support.InboxOf(s.Pat).Items[0].Body, "Sending again: 1 webhook, to 127.0.0.1")
}

func TestAFailedPaymentWarnsOfTheSameLossAndResumingTakesTheWarningBack(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	support.ShortenMany(s.Pat, 11)
	s.TierAt("past_due")
	support.RequireToldOnce(t, s.Pat, "A payment failed", "1 over the limit of 10")
	s.Clock.Advance(4 * support.OneDay)
	harness.Eventually(t, 1, func() int { return len(support.NoticesTitled(s.Pat, "ends soon")) })
	s.TierAt("active")
	support.RequireToldOnce(t, s.Pat, "goes on")

	support.PatchUser(s.Root, s.Pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	s.Stripe.Change(func(subscription *fakes.StripeSubscription) { subscription.CancelAtPeriodEnd = true })
	s.Deliver()
	require.NotContains(t, support.RequireToldOnce(t, s.Pat, "subscription is cancelled", "stay on the premium tier"), "over the limit")
}

func TestAnAdminsChangeOfTierSendsANoticeFromEveryDoor(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	for door, demote := range map[string]func(*harness.User){
		"api": func(user *harness.User) {
			support.PatchUser(root, user, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
		},
		"command": func(user *harness.User) { app.MustRun("user", "set", user.Email, "--tier", "free") },
		"console": func(user *harness.User) {
			app.SignIn(root).Submit(support.ConsolePath(user), url.Values{"tier": {"free"}}).Expect(http.StatusSeeOther)
		},
	} {
		user := app.Premium(door + "@example.com")
		support.ShortenMany(user, 2)
		support.PatchUser(root, user, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
		require.Empty(t, support.InboxOf(user).Items, "nothing has changed yet")
		demote(user)
		require.NotContains(t, support.RequireToldOnce(t, user, "now on the free tier", "2 links", "unless you renew"), "over the limit")
	}

	user := app.Premium("quota@example.com")
	support.ShortenMany(user, 3)
	support.PatchUser(root, user, harness.Fields{"tier": "free", "quota": 2}).Expect(http.StatusOK)
	support.RequireToldOnce(t, user, "now on the free tier", "1 over the limit of 2")
	require.Len(t, support.InboxOf(user).Items, 1)
	support.PatchUser(root, user, harness.Fields{"quota": 1}).Expect(http.StatusOK)
	support.RequireToldOnce(t, user, "limit of live links is now 1", "2 over the limit of 1")
}

func TestLoweringATiersLimitsTellsItsUsers(t *testing.T) {
	t.Parallel()
	app, root, free := support.StartConsole(t)
	app.Clock.Freeze(time.Date(2041, time.March, 1, 12, 0, 0, 0, time.UTC))
	premium := app.Premium("sam@example.com")
	root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"links": 20_000}).Expect(http.StatusOK)
	require.Empty(t, support.InboxOf(premium).Items)
	root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"days": 10, "detail_days": 7}).Expect(http.StatusOK)
	support.RequireToldOnce(t, premium, "premium tier", "never → 10", "11 March 2041", "730 → 7", "erased for good on 31 March 2041")
	require.Empty(t, support.InboxOf(free).Items)
}
