package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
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
		"the same name":        {"long_url": numberedPage(1), "custom_alias": "PRIZE"},
		"both":                 {"long_url": somePage, "custom_alias": "prize"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, root, pat := startConsole(t)
			sendReport(app, pat.Alias("prize", somePage).Code, "phishing", "It wants my card.").Expect(http.StatusSeeOther)
			pat.Delete("prize").Expect(http.StatusNoContent)
			require.Contains(t, root.Get("/v1/admin/overview").Body, `"open_reports":0,`)

			link := pat.Create(again).Expect(http.StatusCreated).Link()
			require.Equal(t, 1, caseOf(root, link).OpenReports)
			require.Contains(t, root.Get("/v1/admin/reports").Body, link.ShortURL)
			require.Contains(t, root.Get("/v1/admin/overview").Body, `"open_reports":1,`)
			require.Regexp(t, "It wants my card.*since deleted", shown(app.SignIn(root).Open(casePath(link)).HTML(), "#reports li")[0])
			for _, innocent := range []harness.Link{pat.Shorten(numberedPage(2)), app.User("sam@example.com").Shorten(somePage)} {
				require.Zero(t, caseOf(root, innocent).OpenReports)
			}
			decideOn(root, link, "dismiss").Expect(http.StatusOK)
			require.NotContains(t, root.Get("/v1/admin/reports").Body, link.ShortURL)
		})
	}
}

func TestOnlyTheReportsOfDeletedLinksAreForgotten(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	for _, link := range []harness.Link{pat.Alias("kept", somePage), pat.Alias("deleted", numberedPage(1))} {
		sendReport(app, link.Code, "spam", link.Code).Expect(http.StatusSeeOther)
	}
	pat.Delete("deleted").Expect(http.StatusNoContent)
	require.Equal(t, 2, countRows(t, app, "reports"))
	app.Clock.Advance(366 * oneDay)
	harness.Eventually(t, 1, func() int { return countRows(t, app, "reports") })
	require.Equal(t, 1, countRows(t, app, "reports WHERE words = 'kept'"))
}

func TestABlockedLinksDestinationsAreRefusedUntilTheBlockIsLifted(t *testing.T) {
	t.Parallel()
	app, root, pat := startConsole(t, "--anonymous")
	sam := app.Premium("sam@example.com")
	link := controlled(sam, harness.Fields{"long_url": somePage, "split": []harness.Fields{{"weight": 100, "url": numberedPage(1)}}})
	earlier, edited := pat.Alias("earlier", somePage), sam.Shorten(numberedPage(2))
	decideOn(root, link, "block_link").Expect(http.StatusOK)

	for _, longURL := range []string{somePage, "http://EXAMPLE.com.:8080/%70age#top", numberedPage(1)} {
		for _, refused := range []*harness.Response{
			sam.Create(harness.Fields{"long_url": longURL, "title": "Again"}), sam.Edit(edited.Code, harness.Fields{"long_url": longURL}),
			pat.Create(harness.Fields{"long_url": longURL}), shortenAnonymously(app.Client, longURL),
		} {
			require.NotContains(t, refused.ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination"), "Fake bank")
		}
	}
	var started struct{ ID any }
	pat.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports", "url,alias\n"+somePage+",imported\n").Decode(&started)
	harness.Eventually(t, "done", func() string {
		var progress struct{ Status string }
		pat.Get(fmt.Sprint("/v1/imports/", started.ID)).Decode(&progress)
		return progress.Status
	})
	app.Visit("imported").Expect(http.StatusNotFound)
	pat.Shorten(somePage + "/2")
	app.Visit(earlier.Code).ExpectRedirect(somePage)

	liftAll(root, link)
	pat.Shorten(somePage)
	pat.Shorten(numberedPage(1))
}

func TestADestinationIsNotRefusedUnseen(t *testing.T) {
	t.Parallel()
	app, root, pat := startConsole(t)
	link, console := pat.Shorten("https://evil.example/login"), app.SignIn(root)
	drawForm := func() url.Values {
		seen := console.Open(casePath(link)).HTML().Find(`#decide [name="seen"]`).AttrOr("value", "")
		return url.Values{"action": {"block_link"}, "reason": {"Phishing"}, "seen": {seen}}
	}
	stale := drawForm()
	pat.Edit(link.Code, harness.Fields{"long_url": somePage}).Expect(http.StatusOK)
	console.Submit(casePath(link)+"/decide", stale).Expect(http.StatusSeeOther)
	app.Visit(link.Code).Expect(http.StatusForbidden)
	root.Shorten(somePage)

	console.Submit(casePath(link)+"/decide", drawForm()).Expect(http.StatusSeeOther)
	expectUnsafe(root, somePage)
}

func TestARefusalOutlastsItsLinkUntilAnAdminLiftsIt(t *testing.T) {
	t.Parallel()
	app, root, pat := startConsole(t)
	link := pat.Shorten(somePage)
	decideOn(root, link, "block_link").Expect(http.StatusOK)
	pat.Delete(link.Code).Expect(http.StatusNoContent)
	expectUnsafe(pat, somePage)

	console := app.SignIn(root)
	require.Empty(t, shown(console.Open("/admin/blocklist/refused?q=example.org").HTML(), "#results li"))
	page := console.Open("/admin/blocklist/refused?q=https://EXAMPLE.com.").HTML()
	require.Equal(t, []string{"example.com/page"}, shown(page, "#results li strong"))
	lift := page.Find("#results li form").AttrOr("action", "")
	console.Submit(lift, nil).Expect(http.StatusSeeOther)
	console.Submit(lift, nil).Expect(http.StatusNotFound)
	pat.Shorten(somePage)
	require.Contains(t, root.Get("/v1/admin/audit").Body, "unblock destination")
}

func TestTheBlocksAndReportsOfAReleaseOutlastTheirLinks(t *testing.T) {
	t.Parallel()
	engine := map[bool]string{false: "sqlite", true: "postgres"}[harness.OnPostgres()]
	released := loadReleased(t, harness.Install(t), filepath.Join(releasedFolder, "1.0.0", engine))
	app := released.Start("--role=app", allowPrivate, "--no-rate-limits")
	var stopped models.Link
	require.NoError(t, app.Server.DB.Read(t.Context()).Where("code = 'stopped'").Take(&stopped).Error)
	require.Contains(t, expectUnsafe(app.User("sam@example.com"), stopped.Destination), "blocked a link to this destination")
	require.Equal(t, 1, countRows(t, app, "appeals WHERE outcome = 'open'"))
	require.Equal(t, 1, countRows(t, app, fmt.Sprintf(
		"reports WHERE folded = 'stopped' AND workspace_id = %d AND match_key LIKE '%%/stopped%%'", stopped.WorkspaceID)))
}
