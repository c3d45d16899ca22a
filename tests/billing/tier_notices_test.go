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

// noticesTitled returns the bodies of the user's notices whose title has these words, newest first.
func noticesTitled(user *harness.User, words string) (bodies []string) {
	for _, notice := range inboxOf(user).Items {
		if strings.Contains(notice.Title, words) {
			bodies = append(bodies, notice.Body)
		}
	}
	return bodies
}

func requireToldOnce(t *testing.T, user *harness.User, title string, parts ...string) string {
	t.Helper()
	bodies := noticesTitled(user, title)
	require.Len(t, bodies, 1, title)
	for _, part := range parts {
		require.Contains(t, bodies[0], part)
	}
	return bodies[0]
}

func TestCancellingWarnsAtOnceAndBeforeTheEndWithTheAccountsFigures(t *testing.T) {
	t.Parallel()
	dns := fakes.StartDNS(t)
	s := &shop{stripe: fakes.NewStripe(t, premiumPrice)}
	s.App, s.root, s.pat = startConsole(t, slices.Concat(s.stripe.Flags(), []string{dns.Flag(), allowPrivate})...)
	s.Clock.Freeze(utcInstant(t, "2041-03-01 12:00:00"))
	s.stripe.UseClock(s.Clock.Now)
	s.setPrice("premium", premiumPrice).Expect(http.StatusOK)
	s.session = s.SignIn(s.pat)
	s.subscribe()

	links := shortenMany(s.pat, 13)
	shortenUntil(s.pat, s.Clock.Now().Add(oneDay))
	shortenMany(s.Premium("neighbour@example.com"), 2)
	visitTimes(s.Client, links[0], 3)
	s.pat.AwaitClicks(links[0].Code, 3)
	holdDomain(t, s.pat, dns, customHost)
	joinTeam(t, s.App, s.pat, s.User("editor@example.com"), "editor")
	addWebhook(s.pat, startReceiver(t).URL, "link.blocked")

	s.pay(s.session.Submit("/app/upgrade/portal", nil)).Expect(http.StatusSeeOther)
	s.deliver()
	figures := func(over string) []string {
		return []string{
			over + " over the limit of 10", "on 30 April 2041", "1 custom domain", "1 member", "Paused", "1 webhook",
			"3 clicks", "erased for good on 30 April 2041",
		}
	}
	requireToldOnce(t, s.pat, "subscription is cancelled", append(figures("3"), "31 March 2041", "13 links")...)
	require.Contains(t, s.session.Open("/app/upgrade").HTML().Find("#subscription").Text(), "3 over the limit of 10")
	s.tierAt("active")
	require.Empty(t, noticesTitled(s.pat, "ends soon"))

	s.pat.Delete(links[12].Code).Expect(http.StatusNoContent)
	s.Clock.Advance(27 * oneDay)
	harness.Eventually(t, 1, func() int { return len(noticesTitled(s.pat, "ends soon")) })
	s.Clock.Advance(oneDay)
	s.tierAt("active")
	requireToldOnce(t, s.pat, "ends soon", figures("2")...)
	requireToldOnce(t, s.pat, "subscription is cancelled")

	s.Clock.Advance(2 * oneDay)
	harness.Eventually(t, "free", s.tier)
	require.NotContains(t, requireToldOnce(t, s.pat, "now on the free tier", figures("2")...), "unless you renew")
	require.Equal(t, utcInstant(t, "2041-04-30 12:00:00"), s.pat.Link(links[0].Code).ExpiresAt.UTC())
	s.pat.Renew(links[0].Code).ExpectProblem(http.StatusForbidden, "quota-exceeded")

	s.Clock.Advance(28 * oneDay)
	require.NoError(t, s.Server.Notices.WarnOfExpiry(t.Context()))
	require.NotContains(t, requireToldOnce(t, s.pat, "12 links of yours expire soon", "Renewing is refused"), "Renew those")

	patchUser(s.root, s.pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	require.Contains(t, inboxOf(s.pat).Items[0].Body, "Sending again: 1 webhook, to 127.0.0.1")
}

func TestAFailedPaymentWarnsOfTheSameLossAndResumingTakesTheWarningBack(t *testing.T) {
	t.Parallel()
	s := startShop(t)
	s.subscribe()
	shortenMany(s.pat, 11)
	s.tierAt("past_due")
	requireToldOnce(t, s.pat, "A payment failed", "1 over the limit of 10")
	s.Clock.Advance(4 * oneDay)
	harness.Eventually(t, 1, func() int { return len(noticesTitled(s.pat, "ends soon")) })
	s.tierAt("active")
	requireToldOnce(t, s.pat, "goes on")

	patchUser(s.root, s.pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	s.stripe.Change(func(subscription *fakes.StripeSubscription) { subscription.CancelAtPeriodEnd = true })
	s.deliver()
	require.NotContains(t, requireToldOnce(t, s.pat, "subscription is cancelled", "stay on the premium tier"), "over the limit")
}

func TestAnAdminsChangeOfTierSendsANoticeFromEveryDoor(t *testing.T) {
	t.Parallel()
	app, root, _ := startConsole(t)
	for door, demote := range map[string]func(*harness.User){
		"api":     func(user *harness.User) { patchUser(root, user, harness.Fields{"tier": "free"}).Expect(http.StatusOK) },
		"command": func(user *harness.User) { app.MustRun("user", "set", user.Email, "--tier", "free") },
		"console": func(user *harness.User) {
			app.SignIn(root).Submit(consolePath(user), url.Values{"tier": {"free"}}).Expect(http.StatusSeeOther)
		},
	} {
		user := app.Premium(door + "@example.com")
		shortenMany(user, 2)
		patchUser(root, user, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
		require.Empty(t, inboxOf(user).Items, "nothing has changed yet")
		demote(user)
		require.NotContains(t, requireToldOnce(t, user, "now on the free tier", "2 links", "unless you renew"), "over the limit")
	}

	user := app.Premium("quota@example.com")
	shortenMany(user, 3)
	patchUser(root, user, harness.Fields{"tier": "free", "quota": 2}).Expect(http.StatusOK)
	requireToldOnce(t, user, "now on the free tier", "1 over the limit of 2")
	require.Len(t, inboxOf(user).Items, 1)
	patchUser(root, user, harness.Fields{"quota": 1}).Expect(http.StatusOK)
	requireToldOnce(t, user, "limit of live links is now 1", "2 over the limit of 1")
}

func TestLoweringATiersLimitsTellsItsUsers(t *testing.T) {
	t.Parallel()
	app, root, free := startConsole(t)
	app.Clock.Freeze(time.Date(2041, time.March, 1, 12, 0, 0, 0, time.UTC))
	premium := app.Premium("sam@example.com")
	root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"links": 20_000}).Expect(http.StatusOK)
	require.Empty(t, inboxOf(premium).Items)
	root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"days": 10, "detail_days": 7}).Expect(http.StatusOK)
	requireToldOnce(t, premium, "premium tier", "never → 10", "11 March 2041", "730 → 7", "erased for good on 31 March 2041")
	require.Empty(t, inboxOf(free).Items)
}
