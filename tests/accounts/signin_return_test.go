package tests

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// longestBookmark is the bookmarklet's page for a destination of the largest size, which neither compresses nor stays unescaped.
func longestBookmark() (path, destination string) {
	destination = "https://example.com/?"
	for len(destination) < 8192 {
		destination += rand.Text()[:3] + "=%2F&"
	}
	destination = destination[:8185] + "the-end"
	return "/app/links/new?" + url.Values{"url": {destination}, "title": {"Привет"}}.Encode(), destination
}

func pendingPages(app *harness.App) []string {
	bookmark, _ := longestBookmark()
	return []string{bookmark, strings.TrimPrefix(invite(app.Premium("owner@example.com"), "editor").URL, app.URL)}
}

// turnedToLogin opens a page in a new browser, and returns the sign-in page that it gets.
func turnedToLogin(app *harness.App, wanted string) (*harness.Session, *harness.Response) {
	browser := app.NewSession()
	return browser, browser.Follow(browser.Get(wanted)).Expect(http.StatusOK)
}

func (s providerSite) pressContinue(browser *harness.Session, page *harness.Response) *harness.Response {
	return browser.Get(s.approach(browser, page.HTML().Find(`a:contains("Continue with")`).AttrOr("href", "")).RequestURI())
}

func requireLeadsTo(t *testing.T, wanted string, answer *harness.Response) {
	t.Helper()
	got := strings.TrimSuffix(answer.Expect(http.StatusSeeOther).Location, "#")
	require.True(t, got == wanted, "wanted %.60s, got %.60s", wanted, got)
}

func spendLoginLink(browser *harness.Session, link string, form url.Values) *harness.Response {
	browser.Open(link).Expect(http.StatusOK)
	return browser.Submit(link, form)
}

func TestThePendingPageSurvivesAProviderAndItsRefusals(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site providerSite) {
		for _, wanted := range pendingPages(site.App) {
			browser, page := turnedToLogin(site.App, wanted)
			site.provider.Behave(fakes.Quirks{Cancel: true})
			page = site.pressContinue(browser, page).Expect(http.StatusForbidden)
			site.provider.Behave(fakes.Quirks{UnpublishedKey: true})
			site.pressContinue(browser, page).Expect(http.StatusServiceUnavailable)
			// That spent the attempt, so a reload finds none.
			page = browser.Get(site.startPath() + "/callback?code=1&state=2").Expect(http.StatusBadRequest)
			site.provider.Behave(fakes.Quirks{})
			requireLeadsTo(t, wanted, site.pressContinue(browser, page))

			browser, _ = turnedToLogin(site.App, wanted)
			requireLeadsTo(t, wanted, site.pressContinue(browser, browser.Get("/")))
		}
	})
}

func TestThePendingPageSurvivesASignInLink(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--no-rate-limits")
	pat := app.User("pat@example.com")
	pages := pendingPages(app)
	for _, wanted := range pages {
		browser, _ := turnedToLogin(app, wanted)
		browser.Get(auth.LoginLinkPath + "SPENT").Expect(http.StatusGone)
		browser.Follow(browser.Get("/app/links"))
		script := browser.WithHeader("Sec-Fetch-Mode", "cors")
		script.Get(script.Get("/app/analytics").Expect(http.StatusSeeOther).Location)
		requireLeadsTo(t, wanted, spendLoginLink(browser, issueLoginLink(t, app, pat), nil))
		requireLeadsTo(t, "/app/links", spendLoginLink(browser, issueLoginLink(t, app, pat), nil))
	}

	browser, _ := turnedToLogin(app, pages[0])
	first, err := app.Server.LoginLinks.IssueFirstAdmin(t.Context())
	require.NoError(t, err)
	spendLoginLink(browser, first, url.Values{"email": {"no address"}}).Expect(http.StatusUnprocessableEntity)
	requireLeadsTo(t, pages[0], spendLoginLink(browser, first, url.Values{"email": {"root@example.com"}}))
}

func TestAFormSentAfterASignOutLeadsBackToItsPage(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat, invitation := app.User("pat@example.com"), pendingPages(app)[1]
	browser := app.SignIn(pat)
	browser.Open(invitation).Expect(http.StatusOK)
	browser.Submit("/auth/logout", nil)
	browser.Follow(browser.Submit(invitation, nil).Expect(http.StatusSeeOther))
	requireLeadsTo(t, invitation, spendLoginLink(browser, issueLoginLink(t, app, pat), nil))
}

func TestALongPendingPageIsBoundedAndItsLossIsSaid(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat := app.User("pat@example.com")
	bookmark, _ := longestBookmark()
	require.Contains(t, app.Get(bookmark+strings.Repeat("a", 32<<10)).Expect(http.StatusRequestEntityTooLarge).Body, "Sign in first")

	browser, _ := turnedToLogin(app, bookmark)
	app.Clock.Advance(25 * time.Hour)
	page := landOn(browser, spendLoginLink(browser, issueLoginLink(t, app, pat), nil))
	require.Contains(t, page.Find("#toasts").Text(), "Open it again")
	require.NoError(t, auth.DeleteExpired(t.Context(), app.Server.DB))
	require.Zero(t, countRows(t, app, "return_paths"))

	statuses := countStatuses(harness.AtOnce(40, func(int) *harness.Response { return app.Get(bookmark) }))
	require.Positive(t, statuses[http.StatusTooManyRequests])
	require.Equal(t, statuses[http.StatusSeeOther], countRows(t, app, "return_paths"))
}

func TestTheOldestLongPendingPagesMakeRoom(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	// Ids count up from 1, so these are the 2,001st and the 2,000th newest once another is kept.
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		until := app.Clock.Now().Add(time.Hour)
		return tx.Exec("INSERT INTO return_paths (id, token_hash, path, expires_at) VALUES (-1999, ?, '/app/a', ?), (-1998, ?, '/app/b', ?)",
			models.HashToken("a"), until, models.HashToken("b"), until).Error
	}))
	bookmark, _ := longestBookmark()
	app.Get(bookmark).Expect(http.StatusSeeOther)
	require.Equal(t, 2, countRows(t, app, "return_paths"))
	require.Zero(t, countRows(t, app, "return_paths WHERE path = '/app/a'"))
}

func TestBrowserKeepsTheLongestAddressThroughSignIn(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := startProviderSite(t, fakes.Google)
	bookmark, destination := longestBookmark()
	browser.Open(site.URL + bookmark)
	site.provider.Behave(fakes.Quirks{Cancel: true})
	browser.Follow(`a[href*="/auth/google"]`)
	site.provider.Behave(fakes.Quirks{})
	browser.Follow(`a[href*="/auth/google"]`)
	browser.Await(`document.querySelector("#long_url")?.value`, destination)
}
