package moderation

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func liftAll(admin *harness.User, link harness.Link) {
	for _, block := range support.CaseOf(admin, link).Blocks {
		admin.Do(http.MethodDelete, fmt.Sprint("/v1/admin/blocks/", block.ID), nil).Expect(http.StatusNoContent)
	}
}

func TestModerationPreview(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Alias("café", "https://bücher.example/a?b=<c>")
	preview := app.Visit("caf%C3%A9+").Expect(http.StatusOK)
	require.Empty(t, preview.Header.Values("Set-Cookie"))
	page := preview.HTML()
	require.Equal(t, "https://xn--bcher-kva.example/a?b=<c>", page.Find("#destination").Text())
	require.Contains(t, page.Find("#last-check").Text(), "own blocklist only")
	require.Equal(t, link.Code, app.Get(page.Find("#report").AttrOr("href", "")).HTML().Find("#link").AttrOr("value", ""))
	support.AwaitFolded(app.Client, pat)
	require.Zero(t, pat.Link(link.Code).Clicks)

	app.Visit("nothing+").Expect(http.StatusNotFound)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	require.NotRegexp(t, "example|Google", app.Visit("caf%C3%A9+").Expect(http.StatusForbidden).Body)
	pat.Delete(link.Code).Expect(http.StatusNoContent)
	app.Visit("caf%C3%A9%2B").Expect(http.StatusGone)
}

func TestModerationReportsAreGroupedAndStayText(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	busy, quiet := pat.Shorten(support.SomePage), pat.Shorten(support.NumberedPage(1))
	const markup = `</textarea><img src=x> & "so"`
	for _, typed := range []string{quiet.Code, busy.Code, " " + busy.ShortURL + "+ ", strings.TrimPrefix(busy.ShortURL, "http://")} {
		support.SendReport(app, typed, "phishing", markup).Expect(http.StatusSeeOther)
	}
	app.Visit(busy.Code).ExpectRedirect(support.SomePage)
	for field, refused := range map[string]*harness.Response{
		"link":     support.SendReport(app, "https://other.example/"+busy.Code, "spam", markup),
		"category": support.SendReport(app, busy.Code, "dull", markup),
		"words":    support.SendReport(app, busy.Code, "spam", markup+strings.Repeat("x", 2000)),
	} {
		page := refused.Expect(http.StatusUnprocessableEntity).HTML()
		require.Equal(t, field, page.Find("[aria-invalid]").AttrOr("name", ""))
		require.Contains(t, page.Find("#words").Text(), markup)
	}
	support.SendReport(app, busy.Code, "spam", "a\x00b").Expect(http.StatusUnprocessableEntity)

	pat.Edit(busy.Code, harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	console := app.SignIn(root)
	rows := console.Open("/admin/reports").HTML().Find("#reported tbody tr")
	require.Equal(t, 2, rows.Length())
	require.Contains(t, rows.First().Text(), "3 reports")
	reports := console.Open(support.CasePath(busy)).HTML().Find("#reports")
	require.Equal(t, markup, reports.Find(".quoted").First().Text())
	require.Equal(t, support.SomePage, reports.Find("code").First().Text(), "where it led when it was reported")

	console.Submit(support.CasePath(busy)+"/decide", url.Values{"action": {"dismiss"}, "reason": {" "}}).Expect(http.StatusUnprocessableEntity)
	support.DecideOn(root, busy, "dismiss").Expect(http.StatusOK)
	support.DecideOn(root, busy, "dismiss").ExpectProblem(http.StatusConflict, "conflict")
	require.Equal(t, 1, console.Open("/admin/reports").HTML().Find("#reported tbody tr").Length())
	support.DecideOn(root, busy, "reopen").Expect(http.StatusOK)
	require.Equal(t, 3, support.CaseOf(root, busy).OpenReports)
	require.Contains(t, root.Get("/v1/admin/audit").Body, "dismiss reports")
}

func TestModerationReportsAreRateLimited(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link := app.User("pat@example.com").Shorten(support.SomePage)
	for range 10 {
		support.SendReport(app, link.Code, "spam", "").Expect(http.StatusSeeOther)
	}
	require.Equal(t, "Kept", support.SendReport(app, link.Code, "spam", "Kept").
		Expect(http.StatusTooManyRequests).HTML().Find("#words").Text())
}

func TestModerationBlocksReachAsFarAsTheySayAndLift(t *testing.T) {
	t.Parallel()
	for action, stopped := range map[string]int{"block_link": 1, "block_host": 2, "suspend_owner": 3} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			app, root, pat := support.StartConsole(t)
			made := []harness.Link{
				pat.Shorten(support.SomePage), pat.Shorten("https://www.example.com/"),
				pat.Shorten("https://example.org/"), root.Shorten("https://example.net/"),
			}
			visitAll := func() map[int]int {
				var visits []*harness.Response
				for _, link := range made {
					visits = append(visits, app.Visit(link.Code))
				}
				return support.CountStatuses(visits)
			}
			support.SendReport(app, made[0].Code, "malware", "").Expect(http.StatusSeeOther)
			require.Equal(t, 2, support.CaseOf(root, made[0]).HostLinks)
			support.DecideOn(root, made[0], action).Expect(http.StatusOK)
			require.Equal(t, map[int]int{http.StatusForbidden: stopped, http.StatusFound: 4 - stopped}, visitAll())
			require.Zero(t, support.CaseOf(root, made[0]).OpenReports)
			require.Contains(t, root.Get("/v1/admin/audit").Body, "Fake bank")
			liftAll(root, made[0])
			require.Equal(t, map[int]int{http.StatusFound: 4}, visitAll())
			require.Equal(t, "active", pat.Link(made[0].Code).Status)
		})
	}
}

func TestModerationBlockOutlastsEditsAndKeepsTheNames(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Alias("name0", support.SomePage)
	support.SendReport(app, link.Code, "spam", "").Expect(http.StatusSeeOther)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	appealFor(pat, link).Expect(http.StatusCreated)
	for i := range 6 {
		name := fmt.Sprint("name", i+1)
		pat.Edit(fmt.Sprint("name", i), harness.Fields{"custom_alias": name, "long_url": "https://example.org/" + name}).Expect(http.StatusOK)
		app.Visit(name).Expect(http.StatusForbidden)
	}
	root.Do(http.MethodDelete, "/v1/admin/names/name6", nil).ExpectProblem(http.StatusConflict, "conflict")
	pat.Delete("name6").Expect(http.StatusNoContent)
	for _, name := range []string{"name0", "name6"} {
		pat.Create(harness.Fields{"long_url": support.NumberedPage(1), "custom_alias": name}).ExpectProblem(http.StatusConflict, "alias-taken")
	}
	for _, table := range []any{&models.Block{}, &models.Appeal{}} {
		var left int64
		require.NoError(t, app.Server.DB.Read(t.Context()).Model(table).Count(&left).Error)
		require.Zero(t, left, "%T", table)
	}

	app.Visit("name0").Expect(http.StatusGone)
	console := app.SignIn(root)
	require.Equal(t, 1, console.Open("/admin/links?q=NAME0").HTML().Find("#release").Length())
	console.Submit("/admin/links/release", url.Values{"name": {"NAME0"}, "confirmed": {"yes"}}).Expect(http.StatusSeeOther)
	app.Visit("name0").Expect(http.StatusNotFound)
	root.Alias("name0", support.NumberedPage(1))
	root.Do(http.MethodDelete, "/v1/admin/names/never", nil).Expect(http.StatusNotFound)
}

func TestModerationSearchSpansWorkspaces(t *testing.T) {
	t.Parallel()
	_, root, pat := support.StartConsole(t)
	renamed, other := pat.Alias("before", support.SomePage), root.Shorten("https://example.org/100%25")
	pat.Edit("before", harness.Fields{"custom_alias": "after"}).Expect(http.StatusOK)
	support.DecideOn(root, other, "block_link").Expect(http.StatusOK)
	for query, want := range map[string][]string{
		"": {other.Code, "after"}, "q=" + url.QueryEscape(renamed.ShortURL): {"after"}, "q=PAT@": {"after"}, "q=%25": {other.Code},
		"only=blocked": {other.Code}, "q=example&only=blocked": {other.Code}, "only=reported": {}, "limit=1": {other.Code},
	} {
		var page harness.Page
		root.Get("/v1/admin/links?" + query).Expect(http.StatusOK).Decode(&page)
		require.Equal(t, want, support.CodesOf(page.Items), query)
	}
}

func TestAHostIsNotBlockedUnseen(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link, console := pat.Shorten("https://evil.example/login"), app.SignIn(root)
	shown := console.Open(support.CasePath(link)).HTML().Find(`#decide input[name="host"]`).AttrOr("value", "")
	pat.Edit(link.Code, harness.Fields{"long_url": "https://innocent.example/"}).Expect(http.StatusOK)
	form := url.Values{"action": {"block_host"}, "reason": {"Phishing"}, "host": {shown}}
	require.Contains(t, console.Submit(support.CasePath(link)+"/decide", form).Expect(http.StatusConflict).Body,
		"now leads to innocent.example")
	require.Zero(t, support.CountRows(t, app, "blocks"))
}

func TestModerationOneBlockOfADomainSettlesAWave(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	first, second := pat.Shorten("https://secure.paypa1.example/"), pat.Shorten("https://www.paypa1.example/")
	for _, link := range []harness.Link{first, second} {
		support.SendReport(app, link.Code, "phishing", "").Expect(http.StatusSeeOther)
	}
	console := app.SignIn(root)
	require.Contains(t, console.Open("/admin/reports").Body, second.Code)
	require.Equal(t, []string{"secure.paypa1.example · 1 link", "paypa1.example · 2 links"},
		support.Shown(console.Open(support.CasePath(first)).HTML(), "#host option"))
	console.Submit(support.CasePath(first)+"/decide",
		url.Values{"action": {"block_host"}, "host": {"paypa1.example"}, "reason": {"Phishing"}}).Expect(http.StatusSeeOther)
	app.Visit(second.Code).Expect(http.StatusForbidden)
	require.NotContains(t, console.Open("/admin/reports").Body, second.Code)
	liftAll(root, first)
	require.Contains(t, console.Open("/admin/reports").Body, second.Code)
}
