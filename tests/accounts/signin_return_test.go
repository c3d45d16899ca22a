package accounts

import (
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
	"terse/tests/support"
)

func pendingPages(app *harness.App) []string {
	bookmark, _ := support.LongestBookmark()
	return []string{bookmark, strings.TrimPrefix(support.Invite(app.Premium("owner@example.com"), "editor").URL, app.URL)}
}

// turnedToLogin opens a page in a new browser, and returns the sign-in page that it gets.
func turnedToLogin(app *harness.App, wanted string) (*harness.Session, *harness.Response) {
	browser := app.NewSession()
	return browser, browser.Follow(browser.Get(wanted)).Expect(http.StatusOK)
}

func pressContinue(s support.ProviderSite, browser *harness.Session, page *harness.Response) *harness.Response {
	return browser.Get(s.Approach(browser, page.HTML().Find(`a:contains("Continue with")`).AttrOr("href", "")).RequestURI())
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
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		for _, wanted := range pendingPages(site.App) {
			browser, page := turnedToLogin(site.App, wanted)
			site.Provider.Behave(fakes.Quirks{Cancel: true})
			page = pressContinue(site, browser, page).Expect(http.StatusForbidden)
			site.Provider.Behave(fakes.Quirks{UnpublishedKey: true})
			pressContinue(site, browser, page).Expect(http.StatusServiceUnavailable)
			// That spent the attempt, so a reload finds none.
			page = browser.Get(site.StartPath() + "/callback?code=1&state=2").Expect(http.StatusBadRequest)
			site.Provider.Behave(fakes.Quirks{})
			requireLeadsTo(t, wanted, pressContinue(site, browser, page))

			browser, _ = turnedToLogin(site.App, wanted)
			requireLeadsTo(t, wanted, pressContinue(site, browser, browser.Get("/")))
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
		requireLeadsTo(t, wanted, spendLoginLink(browser, support.IssueLoginLink(t, app, pat), nil))
		requireLeadsTo(t, "/app/links", spendLoginLink(browser, support.IssueLoginLink(t, app, pat), nil))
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
	requireLeadsTo(t, invitation, spendLoginLink(browser, support.IssueLoginLink(t, app, pat), nil))
}

func TestALongPendingPageIsBoundedAndItsLossIsSaid(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat := app.User("pat@example.com")
	bookmark, _ := support.LongestBookmark()
	require.Contains(t, app.Get(bookmark+strings.Repeat("a", 32<<10)).Expect(http.StatusRequestEntityTooLarge).Body, "Sign in first")

	browser, _ := turnedToLogin(app, bookmark)
	app.Clock.Advance(25 * time.Hour)
	page := support.LandOn(browser, spendLoginLink(browser, support.IssueLoginLink(t, app, pat), nil))
	require.Contains(t, page.Find("#toasts").Text(), "Open it again")
	require.NoError(t, auth.DeleteExpired(t.Context(), app.Server.DB))
	require.Zero(t, support.CountRows(t, app, "return_paths"))

	statuses := support.CountStatuses(harness.AtOnce(40, func(int) *harness.Response { return app.Get(bookmark) }))
	require.Positive(t, statuses[http.StatusTooManyRequests])
	require.Equal(t, statuses[http.StatusSeeOther], support.CountRows(t, app, "return_paths"))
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
	bookmark, _ := support.LongestBookmark()
	app.Get(bookmark).Expect(http.StatusSeeOther)
	require.Equal(t, 2, support.CountRows(t, app, "return_paths"))
	require.Zero(t, support.CountRows(t, app, "return_paths WHERE path = '/app/a'"))
}

func TestBrowserKeepsTheLongestAddressThroughSignIn(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := support.StartProviderSite(t, fakes.Google)
	bookmark, destination := support.LongestBookmark()
	browser.Open(site.URL + bookmark)
	site.Provider.Behave(fakes.Quirks{Cancel: true})
	browser.Follow(`a[href*="/auth/google"]`)
	site.Provider.Behave(fakes.Quirks{})
	browser.Follow(`a[href*="/auth/google"]`)
	browser.Await(`document.querySelector("#address")?.value`, destination)
}
