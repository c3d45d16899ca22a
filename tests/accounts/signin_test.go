package tests

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// providerSite is an installation with one sign-in provider.
type providerSite struct {
	*harness.App
	provider *fakes.OIDC
	t        *testing.T
}

func startProviderSite(t *testing.T, flavour fakes.Flavour, flags ...string) providerSite {
	t.Helper()
	provider := fakes.NewOIDC(t, flavour)
	return providerSite{harness.Start(t, slices.Concat(provider.Flags(), flags)...), provider, t}
}

func forEachProvider(t *testing.T, test func(t *testing.T, site providerSite)) {
	t.Helper()
	for _, flavour := range []fakes.Flavour{fakes.Google, fakes.Facebook, fakes.Generic} {
		t.Run(string(flavour), func(t *testing.T) {
			t.Parallel()
			test(t, startProviderSite(t, flavour))
		})
	}
}

func (s providerSite) startPath() string { return "/auth/" + string(s.provider.Flavour) }

// approach goes to the provider, and returns the callback that it answers with, unopened.
func (s providerSite) approach(browser *harness.Session, start string) *url.URL {
	s.t.Helper()
	atProvider := browser.Get(start).Expect(http.StatusSeeOther).Location
	require.Regexp(s.t, "^"+s.provider.URL+"/", atProvider)
	callback, err := url.Parse(browser.Get(atProvider).Expect(http.StatusFound).Location)
	require.NoError(s.t, err)
	return callback
}

// attempt goes through a whole sign-in in a new browser, and returns the callback's answer.
func (s providerSite) attempt() (*harness.Session, *harness.Response) {
	s.t.Helper()
	browser := s.NewSession()
	return browser, browser.Get(s.approach(browser, s.startPath()).RequestURI())
}

// enterAs requires that the person gets in, and returns the account that they reach.
func (s providerSite) enterAs(person fakes.Person) (user models.User) {
	s.t.Helper()
	s.provider.SignInAs(person)
	browser, answer := s.attempt()
	answer.Expect(http.StatusSeeOther)
	require.True(s.t, isSignedIn(s.t, browser.Client))
	actor, err := s.Server.Sessions.Authenticate(s.t.Context(), cookieSetBy(s.t, answer, "terse_session").Value)
	require.NoError(s.t, err)
	require.NoError(s.t, s.Server.DB.Read(s.t.Context()).Take(&user, actor.UserID).Error)
	return user
}

// requireTurnedAway requires a page that says why and offers another try, and no session.
func (s providerSite) requireTurnedAway(browser *harness.Session, answer *harness.Response, status int, says string) {
	s.t.Helper()
	page := answer.Expect(status).HTML()
	require.Contains(s.t, page.Find(`[role="alert"]`).Text(), says)
	require.Equal(s.t, 1, page.Find(`a[href*="`+s.startPath()+`"]`).Length())
	require.False(s.t, isSignedIn(s.t, browser.Client))
}

func isSignedIn(t *testing.T, browser *harness.Client) bool {
	t.Helper()
	answer := browser.Get("/app/links")
	if answer.Status == http.StatusOK {
		return true
	}
	require.Equal(t, "/login", answer.Expect(http.StatusSeeOther).Location)
	return false
}

func cookieSetBy(t *testing.T, answer *harness.Response, name string) *http.Cookie {
	t.Helper()
	cookies := (&http.Response{Header: answer.Header}).Cookies()
	at := slices.IndexFunc(cookies, func(cookie *http.Cookie) bool { return cookie.Name == name })
	require.GreaterOrEqual(t, at, 0, "no cookie %s among %v", name, cookies)
	return cookies[at]
}

func storedRows[Record any](t *testing.T, app *harness.App) (rows []Record) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Find(&rows).Error)
	return rows
}

func TestSignInWithEachProvider(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site providerSite) {
		browser := site.NewSession()
		login := browser.Follow(browser.Get("/app/settings")).Expect(http.StatusOK)
		require.Zero(t, site.provider.Requests(), "starting and showing the buttons need no provider")

		button := login.HTML().Find(`a:contains("Continue with")`).AttrOr("href", "")
		answer := browser.Get(site.approach(browser, button).RequestURI()).Expect(http.StatusSeeOther)
		want := "/app/settings"
		if site.provider.Flavour == fakes.Facebook {
			want += "#" // It takes the place of #_=_.
		}
		require.Equal(t, want, answer.Location)
		require.Contains(t, browser.Follow(answer).Expect(http.StatusOK).Body, "pat@gmail.com")
		require.Equal(t, "/app/links", browser.Get("/login").Expect(http.StatusSeeOther).Location)

		// The subject is the identity, whatever becomes of the address and the provider's key.
		first := storedRows[models.User](t, site.App)[0]
		require.Equal(t, "Pat Doe", first.Name)
		require.False(t, first.Admin)
		site.provider.RotateKey()
		require.Equal(t, first.ID, site.enterAs(fakes.Person{Subject: "1001", Email: "new@gmail.com", Verified: true}).ID)
		require.NotEqual(t, first.ID, site.enterAs(fakes.Person{Subject: "1002", Email: "sam@gmail.com", Verified: true}).ID)
	})
}

func TestSignInWithoutAnAddress(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site providerSite) {
		first, second := site.enterAs(fakes.Person{Subject: "1", Name: "Pat"}), site.enterAs(fakes.Person{Subject: "2"})
		require.Empty(t, first.Email)
		require.NotEqual(t, first.ID, second.ID)
		require.Equal(t, first.ID, site.enterAs(fakes.Person{Subject: "1"}).ID)
	})
}

func TestSignInReadsTheProfileWhenTheTokenIsSparse(t *testing.T) {
	t.Parallel()
	pat := fakes.Person{Subject: "1", Email: "pat@example.com", Name: "Pat Doe", Verified: true}

	facebook := startProviderSite(t, fakes.Facebook)
	facebook.provider.Behave(fakes.Quirks{SparseToken: true})
	user := facebook.enterAs(pat)
	require.Equal(t, []string{pat.Email, pat.Name}, []string{user.Email, user.Name})
	facebook.provider.Behave(fakes.Quirks{SparseToken: true, ProfileDown: true})
	require.Empty(t, facebook.enterAs(fakes.Person{Subject: "2", Email: "sam@example.com"}).Email)

	site := startProviderSite(t, fakes.Generic)
	existing := site.User(pat.Email)
	for _, quirks := range []fakes.Quirks{
		{SparseToken: true, ProfileDown: true},
		{SparseToken: true, ProfileClaims: map[string]any{"sub": "someone-else"}},
	} {
		site.provider.Behave(quirks)
		browser, answer := site.attempt()
		site.requireTurnedAway(browser, answer, http.StatusServiceUnavailable, "did not work")
	}
	site.provider.Behave(fakes.Quirks{SparseToken: true})
	require.Equal(t, existing.Actor.UserID, site.enterAs(pat).ID)
}

func TestSignInQuirks(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		flavour fakes.Flavour
		quirks  fakes.Quirks
		flags   []string
	}{
		"bare issuer":        {fakes.Google, fakes.Quirks{Claims: map[string]any{"iss": "accounts.google.com"}}, nil},
		"secret in the form": {fakes.Generic, fakes.Quirks{SecretInForm: true}, nil},
		"public client":      {fakes.Generic, fakes.Quirks{PublicClient: true}, []string{"--oidc-client-secret="}},
		"true in quotes":     {fakes.Generic, fakes.Quirks{ProfileDown: true, Claims: map[string]any{"email_verified": "true"}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := startProviderSite(t, row.flavour, row.flags...)
			existing := site.User("pat@gmail.com")
			site.provider.Behave(row.quirks)
			require.Equal(t, existing.Actor.UserID, site.enterAs(fakes.Person{Subject: "1", Email: "pat@gmail.com", Verified: true}).ID)
			require.Equal(t, 1, site.provider.Exchanges())
		})
	}
}

func TestSignInPageWithNoProvider(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	page := app.Get("/login").Expect(http.StatusOK).Body
	for _, advice := range []string{"terse login-link", "TERSE_GOOGLE_CLIENT_ID", "TERSE_OIDC_ISSUER"} {
		require.Contains(t, page, advice)
	}
	for _, path := range []string{"/auth/google", "/auth/oidc/callback?code=1&state=2", "/auth/nobody"} {
		app.Get(path).Expect(http.StatusNotFound)
	}
}
