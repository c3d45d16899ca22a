package admin

import (
	"fmt"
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

func TestATierChangeIsShownBeforeItIsSaved(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := support.ShortenMany(pat, 3)[0]
	support.ShortenUntil(pat, time.Now().Add(support.OneDay))
	app.Premium("sam@example.com").Shorten(support.SomePage)

	require.JSONEq(t, `{"name": "free", "links": 2, "days": 7, "rate": 20, "detail_days": 30, "listed": true, "users": 2, "live_links": 4,
		"members": 1, "domains": 0, "webhooks": 0,
		"changes": ["Live links: 10 → 2", "Days until expiry: 30 → 7"], "users_over_quota": 1, "links_ending_sooner": 3}`,
		root.Do(http.MethodPatch, "/v1/admin/tiers/free?dry_run=true", harness.Fields{"links": 2, "days": 7}).Expect(http.StatusOK).Body)
	console := app.SignIn(root)
	form := url.Values{
		"links": {"2"}, "days": {"7"}, "rate": {"20"}, "detail_days": {"30"}, "members": {"1"},
		"domains": {"0"}, "webhooks": {"0"}, "listed": {"on"},
	}
	question := console.Submit("/admin/tiers/1", form).Expect(http.StatusOK).HTML().Find("#question")
	require.Contains(t, question.Text(),
		"2 users and 4 live links. 1 user will be over the quota, and unable to add links. 3 links will expire sooner.")
	require.Equal(t, "7", console.Open(question.Find("a").AttrOr("href", "")).HTML().Find("#days").AttrOr("value", ""),
		"cancelling keeps what was typed")
	require.Equal(t, 10, pat.Me().URLLimit)

	form.Set("confirmed", "yes")
	console.Submit("/admin/tiers/1", form).Expect(http.StatusSeeOther)
	require.Equal(t, 2, pat.Me().URLLimit)
	require.WithinDuration(t, time.Now().Add(7*support.OneDay), *pat.Link(link.Code).ExpiresAt, time.Minute)
	root.Do(http.MethodPatch, "/v1/admin/tiers/free", harness.Fields{"links": 5}).Expect(http.StatusOK)
	require.Equal(t, 5, pat.Me().URLLimit)
	root.Do(http.MethodPatch, "/v1/admin/tiers/free", harness.Fields{"rate": 0}).Expect(http.StatusUnprocessableEntity)
	root.Do(http.MethodPatch, "/v1/admin/tiers/gold", harness.Fields{"links": 5}).Expect(http.StatusNotFound)
}

func TestAdminAddsATier(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	console := app.SignIn(root)
	form := url.Values{
		"name": {"Premium"}, "links": {"2,500"}, "days": {"Never"}, "rate": {"unlimited"},
		"detail_days": {"0"}, "members": {"5"}, "domains": {"1"}, "webhooks": {"1"},
	}
	page := console.Submit("/admin/tiers/new", form).Expect(http.StatusConflict).HTML()
	require.Contains(t, page.Find("#name-note").Text(), "already")
	require.Equal(t, "2,500", page.Find("#links").AttrOr("value", ""))
	form.Set("name", "Team")
	require.Contains(t, console.Follow(console.Submit("/admin/tiers/new", form)).HTML().Find(`[aria-label=team]`).Text(), "Hidden")
	support.PatchUser(root, pat, harness.Fields{"tier": "team"}).Expect(http.StatusOK)
	require.Equal(t, 2500, pat.Me().URLLimit)
	require.Nil(t, pat.Shorten(support.SomePage).ExpiresAt)

	root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "trial", "links": 3}).Expect(http.StatusCreated)
	require.Contains(t, root.Get("/v1/admin/tiers").Body, `{"name":"trial","links":3,"days":30,`)
}

func TestTheAuditLogHasEveryAdminActionAndNoOther(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	app.SignIn(pat).Submit("/app/settings/keys", url.Values{"name": {"Mine"}}).Expect(http.StatusOK)
	require.Empty(t, support.AuditLines(root, ""))

	for _, command := range []string{
		"user add sam@example.com --quota 5", "tier set team --links 3", "tier set team --days never",
		"user set sam@example.com --tier team --admin",
		"user set sam@example.com --suspend Spam", "user set sam@example.com --restore", "block add example.net", "block remove example.net",
	} {
		app.MustRun(strings.Fields(command)...)
	}
	key, link := app.MustRun("key", "create", pat.Email), app.MustRun("login-link", pat.Email)
	support.PatchUser(root, pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	console := app.SignIn(root)
	console.Submit(support.ConsolePath(pat)+"/promote", url.Values{"confirmed": {"yes"}}).Expect(http.StatusSeeOther)

	log := strings.Join(support.AuditLines(root, "author=command+line"), "\n")
	for _, line := range []string{
		"add user|sam@", "change quota|sam@example.com|the tier's → 5", "add tier|team|Live links: 3;",
		"edit tier|team|Days until expiry: 30 → never",
		"change tier|sam@example.com|free → team", "make admin|sam@", "suspend user|sam@example.com|Spam", "restore user|sam@",
		"block host|example.net", "unblock host|example.net", "create key|pat@", "issue sign-in link|pat@",
	} {
		require.Contains(t, log, "command line|"+line)
	}
	require.NotContains(t, log, key)
	require.NotContains(t, log, link[strings.LastIndex(link, "/")+1:])
	require.Equal(t, []string{"root@example.com|make admin|pat@example.com|", "root@example.com|change tier|pat@example.com|free → premium"},
		support.AuditLines(root, "q=ROOT"))
	require.Equal(t, 2, console.Open("/admin/audit?action=make+admin").HTML().Find("tbody tr").Length())

	for quota := range 52 {
		support.PatchUser(root, pat, harness.Fields{"quota": quota}).Expect(http.StatusOK)
	}
	older := console.Open("/admin/audit?action=change+quota").HTML().Find("[rel=next]").AttrOr("href", "")
	require.Equal(t, 3, console.Open(older).HTML().Find("tbody tr").Length())
}

func TestTheOverviewCountsByDay(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--no-rate-limits")
	app.Clock.Freeze(time.Now().Truncate(support.OneDay).Add(support.OneDay + time.Hour))
	root, pat := app.Admin("root@example.com"), app.User("pat@example.com")
	links := support.ShortenMany(pat, 3)
	pat.Create(harness.Fields{"long_url": support.NumberedPage(0)}).Expect(http.StatusOK)
	app.Clock.Advance(support.OneDay)
	support.SendReport(app, root.Shorten(support.SomePage).Code, "spam", "")
	for range 10 {
		app.Visit(links[0].Code).Expect(http.StatusFound)
	}
	pat.AwaitClicks(links[0].Code, 10)
	support.SendReport(app, links[2].ShortURL, "phishing", "It asks for my password.")
	pat.Delete(links[1].Code).Expect(http.StatusNoContent)
	support.SuspendUser(root, pat).Expect(http.StatusOK)

	today := app.Clock.Now().Truncate(support.OneDay)
	require.JSONEq(t, fmt.Sprintf(`{"users": 2, "live_links": 3, "blocks": 1, "open_reports": 1, "reads_per_write": 2.5,
		"sign_ups": 2, "active_accounts": 2, "sources": [], "services": [], "series": [
		{"start": %q, "links": 3, "redirects": 0, "users": 2, "blocks": 0},
		{"start": %q, "links": 1, "redirects": 10, "users": 0, "blocks": 1}]}`,
		today.Add(-support.OneDay).Format(time.RFC3339), today.Format(time.RFC3339)), root.Get("/v1/admin/overview?days=2").Body)
	page := app.SignIn(root).Open("/admin").Expect(http.StatusOK).HTML()
	require.Contains(t, page.Find("#ratio").Text(), "2.5 to 1")
	require.Contains(t, page.Find(".notice").Text(), "No outside source is configured")
}

func TestTheOverviewShowsEachSource(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, fakes.NewWebRisk(t).Flags()...)
	console := app.SignIn(root)
	state := func() string { return strings.TrimSpace(console.Open("/admin").HTML().Find(".records .badge").Text()) }
	require.Equal(t, "Untried", state())
	pat.Shorten(support.SomePage)
	harness.Eventually(t, "Working", state)
	require.NotContains(t, console.Open("/admin").Body, "No outside source")
}

func TestTheOverviewTriesTheOtherServices(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t, fakes.NewStripe(t, support.PremiumPrice).Flags()...)
	app.Clock.Freeze(time.Now())
	console := app.SignIn(root)
	state := func() []string { return support.Shown(console.Open("/admin").HTML(), ".records .badge") }
	harness.Eventually(t, true, func() bool {
		app.Clock.Advance(time.Minute)
		return slices.Equal(state(), []string{"Working"})
	})
	app.MustRun("tier", "set", "premium", "--price", "price_unknown")
	require.Equal(t, []string{"Working"}, state(), "the answer is kept")
	app.Clock.Advance(time.Minute)
	require.Equal(t, []string{"Failing"}, state())
	require.Regexp(t, `"services":\[{"name":"Stripe[^}]*"failing"[^}]*premium`, root.Get("/v1/admin/overview").Body)
}

func TestTheOverviewNoticesASignInProviderThatGoesDown(t *testing.T) {
	t.Parallel()
	providers := []*fakes.OIDC{fakes.NewOIDC(t, fakes.Google), fakes.NewOIDC(t, fakes.Generic)}
	app, root, _ := support.StartConsole(t, slices.Concat(providers[0].Flags(), providers[1].Flags())...)
	working := func() int {
		app.Clock.Advance(time.Minute)
		return strings.Count(root.Get("/v1/admin/overview").Expect(http.StatusOK).Body, `"working"`)
	}
	harness.Eventually(t, 2, working)
	for _, provider := range providers {
		provider.Behave(fakes.Quirks{Down: true})
	}
	require.Zero(t, working())
}
