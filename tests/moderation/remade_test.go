package moderation

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func liftRefusals(admin *harness.User) {
	var refused struct{ Items []struct{ ID int64 } }
	admin.Get("/v1/admin/refused-destinations").Expect(http.StatusOK).Decode(&refused)
	for _, entry := range refused.Items {
		admin.Do(http.MethodDelete, fmt.Sprint("/v1/admin/refused-destinations/", entry.ID), nil).Expect(http.StatusNoContent)
	}
}

func TestReportsFollowALinkThatIsDeletedAndMadeAgain(t *testing.T) {
	t.Parallel()
	for name, again := range map[string]harness.Fields{
		"the same destination": {"long_url": "http://EXAMPLE.com/page#top"},
		"the same name":        {"long_url": support.NumberedPage(1), "custom_alias": "PRIZE"},
		"both":                 {"long_url": support.SomePage, "custom_alias": "prize"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, root, pat := support.StartConsole(t)
			support.SendReport(app, pat.Alias("prize", support.SomePage).Code, "phishing", "It wants my card.").Expect(http.StatusSeeOther)
			pat.Delete("prize").Expect(http.StatusNoContent)
			require.Contains(t, root.Get("/v1/admin/overview").Body, `"open_reports":0,`)

			link := pat.Create(again).Expect(http.StatusCreated).Link()
			require.Equal(t, 1, support.CaseOf(root, link).OpenReports)
			require.Contains(t, root.Get("/v1/admin/reports").Body, link.ShortURL)
			require.Contains(t, root.Get("/v1/admin/overview").Body, `"open_reports":1,`)
			require.Regexp(t, "It wants my card.*since deleted",
				support.Shown(app.SignIn(root).Open(support.CasePath(link)).HTML(), "#reports li")[0])
			for _, innocent := range []harness.Link{pat.Shorten(support.NumberedPage(2)), app.User("sam@example.com").Shorten(support.SomePage)} {
				require.Zero(t, support.CaseOf(root, innocent).OpenReports)
			}
			support.DecideOn(root, link, "dismiss").Expect(http.StatusOK)
			require.NotContains(t, root.Get("/v1/admin/reports").Body, link.ShortURL)
		})
	}
}

func TestOnlyTheReportsOfDeletedLinksAreForgotten(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for _, link := range []harness.Link{pat.Alias("kept", support.SomePage), pat.Alias("deleted", support.NumberedPage(1))} {
		support.SendReport(app, link.Code, "spam", link.Code).Expect(http.StatusSeeOther)
	}
	pat.Delete("deleted").Expect(http.StatusNoContent)
	require.Equal(t, 2, support.CountRows(t, app, "reports"))
	app.Clock.Advance(366 * support.OneDay)
	harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "reports") })
	require.Equal(t, 1, support.CountRows(t, app, "reports WHERE words = 'kept'"))
}

func TestABlockedLinksDestinationsAreRefusedUntilTheBlockIsLifted(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, "--anonymous")
	sam := app.Premium("sam@example.com")
	link := support.Controlled(sam, harness.Fields{
		"long_url": support.SomePage, "split": []harness.Fields{{"weight": 100, "url": support.NumberedPage(1)}},
	})
	earlier, edited := pat.Alias("earlier", support.SomePage), sam.Shorten(support.NumberedPage(2))
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)

	for _, longURL := range []string{support.SomePage, "http://EXAMPLE.com.:8080/%70age#top", support.NumberedPage(1)} {
		for _, refused := range []*harness.Response{
			sam.Create(harness.Fields{"long_url": longURL, "title": "Again"}), sam.Edit(edited.Code, harness.Fields{"long_url": longURL}),
			pat.Create(harness.Fields{"long_url": longURL}), support.ShortenAnonymously(app.Client, longURL),
		} {
			require.NotContains(t, refused.ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination"), "Fake bank")
		}
	}
	var started struct{ ID any }
	pat.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports",
		"url,alias\n"+support.SomePage+",imported\n").Decode(&started)
	harness.Eventually(t, "done", func() string {
		var progress struct{ Status string }
		pat.Get(fmt.Sprint("/v1/imports/", started.ID)).Decode(&progress)
		return progress.Status
	})
	app.Visit("imported").Expect(http.StatusNotFound)
	pat.Shorten(support.SomePage + "/2")
	app.Visit(earlier.Code).ExpectRedirect(support.SomePage)

	liftAll(root, link)
	pat.Shorten(support.SomePage)
	pat.Shorten(support.NumberedPage(1))
}

func TestADestinationIsNotRefusedUnseen(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link, console := pat.Shorten("https://evil.example/login"), app.SignIn(root)
	drawForm := func() url.Values {
		seen := console.Open(support.CasePath(link)).HTML().Find(`#decide [name="seen"]`).AttrOr("value", "")
		return url.Values{"action": {"block_link"}, "reason": {"Phishing"}, "seen": {seen}}
	}
	stale := drawForm()
	pat.Edit(link.Code, harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK)
	console.Submit(support.CasePath(link)+"/decide", stale).Expect(http.StatusSeeOther)
	app.Visit(link.Code).Expect(http.StatusForbidden)
	root.Shorten(support.SomePage)

	console.Submit(support.CasePath(link)+"/decide", drawForm()).Expect(http.StatusSeeOther)
	support.ExpectUnsafe(root, support.SomePage)
}

func TestARefusalOutlastsItsLinkUntilAnAdminLiftsIt(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Shorten(support.SomePage)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	pat.Delete(link.Code).Expect(http.StatusNoContent)
	support.ExpectUnsafe(pat, support.SomePage)

	console := app.SignIn(root)
	require.Empty(t, support.Shown(console.Open("/admin/blocklist/refused?q=example.org").HTML(), "#results li"))
	page := console.Open("/admin/blocklist/refused?q=https://EXAMPLE.com.").HTML()
	require.Equal(t, []string{"example.com/page"}, support.Shown(page, "#results li strong"))
	lift := page.Find("#results li form").AttrOr("action", "")
	console.Submit(lift, nil).Expect(http.StatusSeeOther)
	console.Submit(lift, nil).Expect(http.StatusNotFound)
	pat.Shorten(support.SomePage)
	require.Contains(t, root.Get("/v1/admin/audit").Body, "unblock destination")
}

func TestTheBlocksAndReportsOfAReleaseOutlastTheirLinks(t *testing.T) {
	t.Parallel()
	engine := map[bool]string{false: "sqlite", true: "postgres"}[harness.OnPostgres()]
	released := support.LoadReleased(t, harness.Install(t), filepath.Join(support.ReleasedFolder, "1.0.0", engine))
	app := released.Start("--role=app", support.AllowPrivate, "--no-rate-limits")
	var stopped models.Link
	require.NoError(t, app.Server.DB.Read(t.Context()).Where("code = 'stopped'").Take(&stopped).Error)
	require.Contains(t, support.ExpectUnsafe(app.User("sam@example.com"), stopped.Destination), "blocked a link to this destination")
	require.Equal(t, 1, support.CountRows(t, app, "appeals WHERE outcome = 'open'"))
	require.Equal(t, 1, support.CountRows(t, app, fmt.Sprintf(
		"reports WHERE folded = 'stopped' AND workspace_id = %d AND match_key LIKE '%%/stopped%%'", stopped.WorkspaceID)))
}
