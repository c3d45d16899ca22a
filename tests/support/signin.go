package support

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// ProviderSite is an installation with one sign-in provider.
type ProviderSite struct {
	*harness.App
	Provider *fakes.OIDC
	t        *testing.T
}

// NewProviderSite pairs a running site with one of its providers.
func NewProviderSite(t *testing.T, app *harness.App, provider *fakes.OIDC) ProviderSite {
	return ProviderSite{app, provider, t}
}

// StartProviderSite starts a ProviderSite and its fake provider.
func StartProviderSite(t *testing.T, flavour fakes.Flavour, flags ...string) ProviderSite {
	t.Helper()
	provider := fakes.NewOIDC(t, flavour)
	return ProviderSite{harness.Start(t, slices.Concat(provider.Flags(), flags)...), provider, t}
}

// StartPath is where signing in with the provider begins.
func (s ProviderSite) StartPath() string { return "/auth/" + string(s.Provider.Flavour) }

// Approach goes to the provider, and returns the callback that it answers with, unopened.
func (s ProviderSite) Approach(browser *harness.Session, start string) *url.URL {
	s.t.Helper()
	atProvider := browser.Get(start).Expect(http.StatusSeeOther).Location
	require.Regexp(s.t, "^"+s.Provider.URL+"/", atProvider)
	callback, err := url.Parse(browser.Get(atProvider).Expect(http.StatusFound).Location)
	require.NoError(s.t, err)
	return callback
}

// Attempt goes through a whole sign-in in a new browser, and returns the callback's answer.
func (s ProviderSite) Attempt() (*harness.Session, *harness.Response) {
	s.t.Helper()
	browser := s.NewSession()
	return browser, browser.Get(s.Approach(browser, s.StartPath()).RequestURI())
}

// EnterAs requires that the person gets in, and returns the account that they reach.
func (s ProviderSite) EnterAs(person fakes.Person) (user models.User) {
	s.t.Helper()
	s.Provider.SignInAs(person)
	browser, answer := s.Attempt()
	answer.Expect(http.StatusSeeOther)
	require.True(s.t, IsSignedIn(s.t, browser.Client))
	actor, err := s.Server.Sessions.Authenticate(s.t.Context(), CookieSetBy(s.t, answer, "terse_session").Value)
	require.NoError(s.t, err)
	require.NoError(s.t, s.Server.DB.Read(s.t.Context()).Take(&user, actor.UserID).Error)
	return user
}

// RequireTurnedAway requires a page that says why and offers another try, and no session.
func (s ProviderSite) RequireTurnedAway(browser *harness.Session, answer *harness.Response, status int, says string) {
	s.t.Helper()
	page := answer.Expect(status).HTML()
	require.Contains(s.t, page.Find(`[role="alert"]`).Text(), says)
	require.Equal(s.t, 1, page.Find(`a[href*="`+s.StartPath()+`"]`).Length())
	require.False(s.t, IsSignedIn(s.t, browser.Client))
}

// IsSignedIn reports whether the dashboard lets this browser in.
func IsSignedIn(t *testing.T, browser *harness.Client) bool {
	t.Helper()
	answer := browser.Get("/app/links")
	if answer.Status == http.StatusOK {
		return true
	}
	require.Equal(t, "/login", answer.Expect(http.StatusSeeOther).Location)
	return false
}

// CookieSetBy returns a cookie that the answer must have set.
func CookieSetBy(t *testing.T, answer *harness.Response, name string) *http.Cookie {
	t.Helper()
	cookies := (&http.Response{Header: answer.Header}).Cookies()
	at := slices.IndexFunc(cookies, func(cookie *http.Cookie) bool { return cookie.Name == name })
	require.GreaterOrEqual(t, at, 0, "no cookie %s among %v", name, cookies)
	return cookies[at]
}

// OpenSettings signs in through the provider, in a new browser.
func (s ProviderSite) OpenSettings() *harness.Session {
	session, _ := s.Attempt()
	session.Open(SettingsPage).Expect(http.StatusOK)
	return session
}

// BeginConnecting returns the callback that the provider answers with, unopened.
func (s ProviderSite) BeginConnecting(session *harness.Session) string {
	atProvider := session.Submit(SettingsPage+"/providers/"+string(s.Provider.Flavour)+"/connect", nil).Expect(http.StatusSeeOther).Location
	return session.Get(atProvider).Expect(http.StatusFound).Location
}

// Connect adds the provider to the session's account, and returns the page that follows.
func (s ProviderSite) Connect(session *harness.Session) *goquery.Document {
	return LandOn(session, session.Get(s.BeginConnecting(session)))
}

// IssueLoginLink makes a sign-in link for the user.
func IssueLoginLink(t *testing.T, app *harness.App, user *harness.User) string {
	t.Helper()
	link, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, user.Actor.UserID)
	require.NoError(t, err)
	return link
}
