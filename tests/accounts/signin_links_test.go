package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func issueFirstAdminLink(t *testing.T, app *harness.App) string {
	t.Helper()
	link, err := app.Server.LoginLinks.IssueFirstAdmin(t.Context())
	require.NoError(t, err)
	return link
}

// requireOneGetsIn opens each link in a browser of its own, and then presses all the buttons at once.
func requireOneGetsIn(t *testing.T, app *harness.App, links []string) {
	t.Helper()
	sessions := len(support.StoredRows[models.Session](t, app))
	var browsers []*harness.Session
	for i, link := range links {
		browsers = append(browsers, app.NewSession())
		browsers[i].Open(link).Expect(http.StatusOK)
	}
	statuses := harness.AtOnce(len(links), func(i int) int {
		return browsers[i].Submit(links[i], url.Values{"email": {fmt.Sprintf("user%d@example.com", i)}}).Status
	})
	require.ElementsMatch(t, append(slices.Repeat([]int{http.StatusGone}, len(links)-1), http.StatusSeeOther), statuses)
	require.Len(t, support.StoredRows[models.Session](t, app), sessions+1)
	require.Len(t, support.StoredRows[models.User](t, app), 1)
}

func TestLoginLinkIsSpentOnlyByItsButton(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link, browser := support.IssueLoginLink(t, app, app.User("pat@example.com")), app.NewSession()
	token := path.Base(link)
	require.NotContains(t, string(support.StoredRows[models.LoginLink](t, app)[0].TokenHash), token)

	app.Do(http.MethodHead, link, nil)
	app.Get(link).Expect(http.StatusOK)
	page := browser.Open(link).Expect(http.StatusOK)
	require.Contains(t, page.Body, "pat@example.com")
	require.Equal(t, "no-store", page.Header.Get("Cache-Control"))
	browser.Submit(link, url.Values{"_csrf": {"wrong"}}).Expect(http.StatusForbidden)
	browser.WithHeader("Sec-Fetch-Site", "cross-site").Do(http.MethodPost, link, nil).Expect(http.StatusForbidden)
	require.False(t, support.IsSignedIn(t, browser.Client))

	require.Equal(t, "/app/links", browser.Submit(link, nil).Expect(http.StatusSeeOther).Location)
	require.True(t, support.IsSignedIn(t, browser.Client))
	require.Contains(t, app.Get(link).Expect(http.StatusGone).Body, "has been used or has expired")
	browser.Submit(link, nil).Expect(http.StatusGone)

	// Nor may a mangled link, or a method that has no route, put the token in the log.
	app.Get(link + "/")
	app.Get(link + "/more")
	app.Do(http.MethodPut, link, nil)
	app.Stop()
	require.Contains(t, app.Log.String(), "/login/link/", "these requests are logged")
	require.NotContains(t, app.Log.String(), token)
}

func TestLoginLinkUnderARace(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--no-rate-limits")
	pat := app.User("pat@example.com")
	for range 10 { // In the first rounds, opening connections to the database spaces the requests out.
		requireOneGetsIn(t, app, slices.Repeat([]string{support.IssueLoginLink(t, app, pat)}, 8))
	}
}

func TestLoginLinkLastsFifteenMinutes(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	browser := app.NewSession()
	links := []string{support.IssueLoginLink(t, app, app.User("pat@example.com")), issueFirstAdminLink(t, app)}
	app.Clock.Advance(15*time.Minute - time.Second)
	for _, link := range links {
		browser.Open(link).Expect(http.StatusOK)
	}
	app.Clock.Advance(time.Second)
	for _, link := range links {
		browser.Get(link).Expect(http.StatusGone)
		browser.Submit(link, url.Values{"email": {"pat@example.com"}}).Expect(http.StatusGone)
	}
	require.False(t, support.IsSignedIn(t, browser.Client))
}

func TestFirstAdminLink(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	existing := app.User("Pat@example.com")
	link, spare, browser := issueFirstAdminLink(t, app), issueFirstAdminLink(t, app), app.NewSession()
	require.Equal(t, 1, browser.Open(link).Expect(http.StatusOK).HTML().Find(`input[name="email"]`).Length())

	for _, typed := range []string{"", "pat", `"><b>pat`, "Pat <pat@example.com>"} {
		page := browser.Submit(link, url.Values{"email": {typed}}).Expect(http.StatusUnprocessableEntity).HTML()
		require.Equal(t, typed, page.Find(`input[name="email"]`).AttrOr("value", "missing"))
		require.Contains(t, page.Find("#email-note").Text(), "not an e-mail address")
	}
	browser.Submit(link, url.Values{"email": {"pat@example.com"}}).Expect(http.StatusSeeOther)
	require.True(t, support.IsSignedIn(t, browser.Client))

	require.Contains(t, browser.Get(spare).Expect(http.StatusGone).Body, "already has an admin")
	browser.Submit(spare, url.Values{"email": {"sam@example.com"}}).Expect(http.StatusGone)
	users := support.StoredRows[models.User](t, app)
	require.Len(t, users, 1)
	require.Equal(t, existing.Actor.UserID, users[0].ID)
	require.True(t, users[0].Admin)
}

func TestFirstAdminLinksUnderARace(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	var links []string
	for range 6 {
		links = append(links, issueFirstAdminLink(t, app))
	}
	requireOneGetsIn(t, app, links)
}
