package moderation

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestBulkBlockInTheConsoleCountsWhatHappened(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	sam := app.User("sam@example.com")
	reported, edited := pat.Alias("reported", "https://example.com/a"), sam.Alias("edited", "https://example.com/b")
	blocked, deleted := pat.Shorten("https://example.com/c"), pat.Shorten("https://example.com/d")
	spared := pat.Shorten("https://example.com/e")
	support.SendReport(app, reported.ShortURL, "phishing", "")
	require.Equal(t, 1, support.CaseOf(root, reported).OpenReports)

	console := app.SignIn(root)
	list := console.Open("/admin/links?q=example.com").HTML()
	require.Equal(t, 5, list.Find("[form=bulk][name=id]").Length())
	action, fields := support.FormOn(t, list, "#bulk", nil)
	require.Contains(t, support.LandOn(console, console.Submit(action, fields)).Find("#toasts").Text(), "Select from 1 to 200 links.")
	fields["id"] = support.LinkIDs(reported, edited, blocked, deleted)
	question := console.Submit(action, fields).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Block 4 links?"}, support.Shown(question, "#question h1"))
	question = support.SendForm(t, console, question, "#question", url.Values{"reason": {" "}}).HTML()
	require.Equal(t, 1, question.Find("#reason[aria-invalid]").Length())
	app.Visit(reported.Code).ExpectRedirect(reported.LongURL)

	support.DecideOn(root, blocked, "block_link").Expect(http.StatusOK)
	pat.Delete(deleted.Code).Expect(http.StatusNoContent)
	sam.Edit(edited.Code, harness.Fields{"long_url": "https://example.com/innocent"}).Expect(http.StatusOK)
	done := support.SendForm(t, console, question, "#question", url.Values{"reason": {"A wave"}})
	require.Equal(t, "/admin/links?q=example.com", done.Location)
	require.Contains(t, support.LandOn(console, done).Find("#toasts").Text(), "Blocked 2 links. 1 was blocked already. 1 has been deleted.")

	app.Visit(reported.Code).Expect(http.StatusForbidden)
	app.Visit(edited.Code).Expect(http.StatusForbidden)
	app.Visit(spared.Code).ExpectRedirect(spared.LongURL)
	require.Zero(t, support.CaseOf(root, reported).OpenReports)
	require.Equal(t, []string{"root@example.com|block link|edited|A wave", "root@example.com|block link|reported|A wave"},
		support.AuditLines(root, "q=wave"))
	support.RequireToldOnce(t, pat, "/reported was blocked", "A wave")
	support.RequireToldOnce(t, sam, "/edited was blocked", "A wave")
	support.ExpectUnsafe(sam, reported.LongURL)
	root.Shorten("https://example.com/innocent")
}

func TestBulkBlockInTheAPIBlocksEachLinkOnce(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Shorten("https://bad.example/login")
	app.MustRun("block", "add", "bad.example", "--reason", "For now")
	block := func(reason string, links ...harness.Fields) *harness.Response {
		return root.Do(http.MethodPost, "/v1/admin/links/block", harness.Fields{"links": links, "reason": reason})
	}
	one := harness.Fields{"id": link.ID}
	require.Contains(t, block("Phishing", slices.Repeat([]harness.Fields{one}, 201)...).Body, "from 1 to 200")
	require.Contains(t, block("", one).Body, "Give a reason")
	require.Len(t, support.CaseOf(root, link).Blocks, 1)

	var bodies []string
	for _, answer := range harness.AtOnce(2, func(int) *harness.Response { return block("Phishing", one, one, harness.Fields{"id": 999}) }) {
		bodies = append(bodies, answer.Expect(http.StatusOK).Body)
	}
	slices.Sort(bodies)
	require.JSONEq(t, `{"blocked":[1],"already_blocked":[],"not_found":[999]}`, bodies[0])
	require.JSONEq(t, `{"blocked":[],"already_blocked":[1],"not_found":[999]}`, bodies[1])
	require.Len(t, support.CaseOf(root, link).Blocks, 2, "its own block outlasts the host's")
	require.Len(t, support.AuditLines(root, "q=Phishing"), 1)
}

func TestBulkBlockInABrowser(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	links := support.ShortenMany(pat, 3)
	browser := support.SignInBrowser(t, app, root)
	browser.Open(app.URL + "/admin/links")
	browser.Click("#select-all")
	browser.AwaitText("#selected", "3 selected")
	browser.Click("#bulk button")
	browser.AwaitText("dialog h1", "Block 3 links?")
	browser.Press("Spam" + kb.Enter)
	browser.AwaitCount(".link-records .badge.danger", 3)
	browser.AwaitCount("[form=bulk]:checked", 0)
	app.Visit(links[0].Code).Expect(http.StatusForbidden)
}
