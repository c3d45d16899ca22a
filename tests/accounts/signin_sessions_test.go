package accounts

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// copyOfSession signs the browser in, and returns another that holds a copy of its cookie.
func copyOfSession(t *testing.T, app *harness.App, browser *harness.Session, user *harness.User) *harness.Client {
	t.Helper()
	link := support.IssueLoginLink(t, app, user)
	browser.Open(link).Expect(http.StatusOK)
	cookie := support.CookieSetBy(t, browser.Submit(link, nil).Expect(http.StatusSeeOther), "terse_session")
	for _, stored := range support.StoredRows[models.Session](t, app) {
		require.NotContains(t, string(stored.TokenHash), cookie.Value)
	}
	copied := app.WithHeader("Cookie", cookie.Name+"="+cookie.Value)
	require.True(t, support.IsSignedIn(t, copied))
	return copied
}

func TestSignOutEndsTheSessionOnTheServer(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat, browser := app.User("pat@example.com"), app.NewSession()
	elsewhere := app.SignIn(pat)
	replaced := copyOfSession(t, app, browser, pat)
	current := copyOfSession(t, app, browser, pat)
	require.False(t, support.IsSignedIn(t, replaced), "signing in again ends the browser's earlier session")

	browser.Get("/auth/logout")
	require.True(t, support.IsSignedIn(t, current), "a GET signs nobody out")
	answer := browser.Submit("/auth/logout", nil).Expect(http.StatusSeeOther)
	require.Negative(t, support.CookieSetBy(t, answer, "terse_session").MaxAge)
	require.False(t, support.IsSignedIn(t, current))
	require.True(t, support.IsSignedIn(t, elsewhere.Client))
	browser.Submit("/auth/logout", nil).Expect(http.StatusSeeOther)
}

func TestSessionExpires(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	pat := app.User("pat@example.com")
	browser := app.SignIn(pat)
	support.IssueLoginLink(t, app, pat)
	app.Clock.Advance(30*24*time.Hour - time.Second)
	require.True(t, support.IsSignedIn(t, browser.Client))
	recent := app.SignIn(pat)
	recentLink := support.IssueLoginLink(t, app, pat)
	app.Clock.Advance(time.Second)
	require.False(t, support.IsSignedIn(t, browser.Client))

	require.NoError(t, auth.DeleteExpired(t.Context(), app.Server.DB))
	require.Len(t, support.StoredRows[models.Session](t, app), 1)
	require.Len(t, support.StoredRows[models.LoginLink](t, app), 1)
	require.True(t, support.IsSignedIn(t, recent.Client))
	app.Get(recentLink).Expect(http.StatusOK)
}

func TestSessionTakesAnyUserAgent(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	copyOfSession(t, app, app.WithHeader("User-Agent", "odd \xff\xfe bytes").NewSession(), app.User("pat@example.com"))
	require.Equal(t, "odd  bytes", support.StoredRows[models.Session](t, app)[0].UserAgent)
}

// Echo trusts Sec-Fetch-Site where it settles the matter, and otherwise wants the token.
func TestSignOutIsGuardedOnBothCSRFPaths(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat := app.User("pat@example.com")
	for _, row := range []struct {
		fetchSite, token string
		passes           bool
	}{
		{"same-origin", "missing", true},
		{"cross-site", "right", false},
		{"same-site", "missing", false},
		{"same-site", "wrong", false},
		{"same-site", "right", true},
		{"", "missing", false},
		{"", "wrong", false},
		{"", "right", true},
	} {
		browser := app.SignIn(pat)
		sender := &harness.Session{Client: browser.WithHeader("Sec-Fetch-Site", row.fetchSite)}
		token := map[string][]string{"right": {browser.CSRF}, "wrong": {"wrong"}}[row.token]
		answer := sender.Submit("/auth/logout", url.Values{"_csrf": token})
		require.Equal(t, row.passes, !support.IsSignedIn(t, browser.Client), row)
		if !row.passes {
			require.Contains(t, []int{http.StatusBadRequest, http.StatusForbidden}, answer.Status, row)
			require.Contains(t, answer.Header.Get("Content-Type"), "text/html", row)
		}
	}
}

func TestSignInCookies(t *testing.T) {
	t.Parallel()
	for base, prefix := range map[string]string{"http://terse.example": "", "https://terse.example": "__Host-"} {
		site := support.StartProviderSite(t, fakes.Google, "--base-url="+base)
		begun := site.Get(site.StartPath())
		attempt := support.CookieSetBy(t, begun, prefix+"terse_attempt_google")
		require.Regexp(t, "^"+site.Provider.URL+"/", begun.Location)
		callback, err := url.Parse(site.Get(begun.Location).Location)
		require.NoError(t, err)
		require.Equal(t, base, callback.Scheme+"://"+callback.Host)
		answer := site.WithHeader("Cookie", attempt.Name+"="+attempt.Value).Get(callback.RequestURI())

		for _, cookie := range []*http.Cookie{attempt, support.CookieSetBy(t, answer, prefix+"terse_session")} {
			require.True(t, cookie.HttpOnly, cookie)
			require.Equal(t, http.SameSiteLaxMode, cookie.SameSite, cookie)
			require.Equal(t, prefix != "", cookie.Secure, cookie)
			require.Equal(t, "/", cookie.Path, cookie)
			require.Empty(t, cookie.Domain, cookie)
		}
	}
}
