package imports

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

// foreignFile has headings that Terse does not know, and dates that could be read two ways.
const foreignFile = "Meine Links\n\nKürzel;Ziel;Name;Ablauf\n" +
	"tee;https://example.com/0;<b>Tee</b>;1/2/2040\n" +
	"kaputt;not a url;;\n" +
	"brot;https://example.com/1;Brot;\n"

func TestAnImportIsPreviewedAndCorrectedWithoutScript(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	session := app.SignIn(pat)
	session.Submit(support.SettingsPage+"/zone", url.Values{"time_zone": {"Asia/Tokyo"}}).Expect(http.StatusSeeOther)
	require.Contains(t, support.Shown(support.UploadFile(session, "old.csv", "url\ncaf\xe9.com").Expect(http.StatusUnprocessableEntity).HTML(),
		"#file-note")[0], "not valid UTF-8")

	sent := support.UploadFile(session, "<i>links.csv", foreignFile)
	path, preview := sent.Location, support.LandOn(session, sent)
	require.Equal(t, []string{"<i>links.csv"}, support.Shown(preview, "h1"))
	require.Equal(t, []string{"Leave out", "Destination", "Leave out", "Leave out"}, support.Shown(preview, "#columns option[selected]"))

	mapping := url.Values{"column-0": {"alias"}, "column-1": {"url"}, "column-2": {"alias"}, "column-3": {"expires"}}
	require.Contains(t, support.Shown(session.Submit(path+"/start", mapping).Expect(http.StatusUnprocessableEntity).HTML(),
		"#mapping .notice")[0], "“Kürzel” and “Name”")
	mapping.Set("column-2", "title")
	require.Equal(t, []string{"What comes first in 1/2/2040?"},
		support.Shown(session.Submit(path+"/start", mapping).Expect(http.StatusUnprocessableEntity).HTML(), "[for=date_order]"))
	mapping.Set("date_order", "dmy")
	require.Contains(t, support.Shown(support.LandOn(session, session.Submit(path, mapping)), "#samples li")[0],
		"<b>Tee</b> · ends 1 February 2040")
	require.Zero(t, pat.Me().URLCount)

	for range 2 {
		require.Equal(t, path, session.Submit(path+"/start", mapping).Expect(http.StatusSeeOther).Location)
	}
	harness.Eventually(t, "Done", func() string { return support.Shown(session.Open(path).HTML(), "#import-status")[0] })
	require.Equal(t, []string{"2", "0", "1"}, support.Shown(session.Open(path).HTML(), ".stat-value"))
	require.Contains(t, session.Get(path+"/report.csv").Expect(http.StatusOK).Body, "5,skipped,")
	require.Regexp(t, `row,outcome,reason,.*alias,.*title`, session.Get(path+"/report.csv").Body, "the mapping survives in the headings")
	require.Equal(t, "2040-02-01T14:59:59Z", pat.Link("tee").ExpiresAt.Format(time.RFC3339))
	app.Visit("brot").ExpectRedirect(support.NumberedPage(1))
}

func TestAPreviewKeepsItsPasswordsAndCanBeDiscarded(t *testing.T) {
	t.Parallel()
	app, _, session := support.OpenDashboard(t)
	path := support.UploadFile(session, "locked.csv", "url,password\n"+support.SomePage+",secret\n").Expect(http.StatusSeeOther).Location
	session.Submit(path+"/start", url.Values{"column-0": {"url"}, "column-1": {""}}).Expect(http.StatusUnprocessableEntity)
	require.Empty(t, support.Shown(support.LandOn(session, session.Submit(path+"/stop", nil)), "#imports li"))
	require.Zero(t, support.CountRows(t, app, "import_batches"))

	session.CSRF = "forged"
	support.UploadFile(session, "links.csv", numberedRows(1)).Expect(http.StatusForbidden)
}

func TestBrowserImportsAFile(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	// With no worker yet, the import is sure to be seen running.
	app, pat := support.StartPremium(t, "--role=app")
	link, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, pat.Actor.UserID)
	require.NoError(t, err)
	browser.Open(link)
	browser.Follow("form button")
	browser.Follow(`a[href="/app/imports"]`)
	browser.Attach("#file", writeFile(t, "links.csv", foreignFile))
	browser.Follow("#upload button")

	choose := func(id, typed string) {
		browser.Evaluate("document.getElementById('" + id + "').focus()")
		browser.Press(typed)
	}
	choose("column-0", "A")
	browser.AwaitText("#samples strong", strings.TrimPrefix(app.URL, "http://")+"/tee")
	browser.Evaluate(`(s => {
		s.value = "expires"; s.dispatchEvent(new Event("change", {bubbles: true}))
	})(document.getElementById("column-3"))`)
	browser.AwaitText("[for=date_order]", "What comes first in 1/2/2040?")
	choose("date_order", "T")
	browser.AwaitText("#samples .cluster", "ends 1 February 2040")

	browser.Click("#start")
	browser.AwaitText("#import-status", "Importing")
	browser.Open(browser.Evaluate("location.href"))
	browser.AwaitText("#import-status", "Importing")
	app.Another("--role=worker")
	browser.AwaitText("#import-status", "Done")
	browser.AwaitText("#created", "2")
	browser.AwaitText("#quota .number", "2 of 10,000 links")
	browser.AwaitCount("#remarks li", 1)
	require.Contains(t, browser.Evaluate("fetch(document.getElementById('report').href).then(answer => answer.text())"), "kaputt,not a url")
	require.Equal(t, support.NumberedPage(0), pat.Link("tee").LongURL)
}
