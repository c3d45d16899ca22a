package accounts

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func forEachProvider(t *testing.T, test func(t *testing.T, site support.ProviderSite)) {
	t.Helper()
	for _, flavour := range []fakes.Flavour{fakes.Google, fakes.Facebook, fakes.Generic} {
		t.Run(string(flavour), func(t *testing.T) {
			t.Parallel()
			test(t, support.StartProviderSite(t, flavour))
		})
	}
}

func TestSignInWithEachProvider(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		browser := site.NewSession()
		login := browser.Follow(browser.Get("/app/settings")).Expect(http.StatusOK)
		require.Zero(t, site.Provider.Requests(), "starting and showing the buttons need no provider")

		button := login.HTML().Find(`a:contains("Continue with")`).AttrOr("href", "")
		answer := browser.Get(site.Approach(browser, button).RequestURI()).Expect(http.StatusSeeOther)
		want := "/app/settings"
		if site.Provider.Flavour == fakes.Facebook {
			want += "#" // It takes the place of #_=_.
		}
		require.Equal(t, want, answer.Location)
		require.Contains(t, browser.Follow(answer).Expect(http.StatusOK).Body, "pat@gmail.com")
		require.Equal(t, "/app/links", browser.Get("/login").Expect(http.StatusSeeOther).Location)

		// The subject is the identity, whatever becomes of the address and the provider's key.
		first := support.StoredRows[models.User](t, site.App)[0]
		require.Equal(t, "Pat Doe", first.Name)
		require.False(t, first.Admin)
		site.Provider.RotateKey()
		require.Equal(t, first.ID, site.EnterAs(fakes.Person{Subject: "1001", Email: "new@gmail.com", Verified: true}).ID)
		require.NotEqual(t, first.ID, site.EnterAs(fakes.Person{Subject: "1002", Email: "sam@gmail.com", Verified: true}).ID)
	})
}

func TestSignInWithoutAnAddress(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		first, second := site.EnterAs(fakes.Person{Subject: "1", Name: "Pat"}), site.EnterAs(fakes.Person{Subject: "2"})
		require.Empty(t, first.Email)
		require.NotEqual(t, first.ID, second.ID)
		require.Equal(t, first.ID, site.EnterAs(fakes.Person{Subject: "1"}).ID)
	})
}

func TestSignInReadsTheProfileWhenTheTokenIsSparse(t *testing.T) {
	t.Parallel()
	pat := fakes.Person{Subject: "1", Email: "pat@example.com", Name: "Pat Doe", Verified: true}

	facebook := support.StartProviderSite(t, fakes.Facebook)
	facebook.Provider.Behave(fakes.Quirks{SparseToken: true})
	user := facebook.EnterAs(pat)
	require.Equal(t, []string{pat.Email, pat.Name}, []string{user.Email, user.Name})
	facebook.Provider.Behave(fakes.Quirks{SparseToken: true, ProfileDown: true})
	require.Empty(t, facebook.EnterAs(fakes.Person{Subject: "2", Email: "sam@example.com"}).Email)

	site := support.StartProviderSite(t, fakes.Generic)
	existing := site.User(pat.Email)
	for _, quirks := range []fakes.Quirks{
		{SparseToken: true, ProfileDown: true},
		{SparseToken: true, ProfileClaims: map[string]any{"sub": "someone-else"}},
	} {
		site.Provider.Behave(quirks)
		browser, answer := site.Attempt()
		site.RequireTurnedAway(browser, answer, http.StatusServiceUnavailable, "did not work")
	}
	site.Provider.Behave(fakes.Quirks{SparseToken: true})
	require.Equal(t, existing.Actor.UserID, site.EnterAs(pat).ID)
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
			site := support.StartProviderSite(t, row.flavour, row.flags...)
			existing := site.User("pat@gmail.com")
			site.Provider.Behave(row.quirks)
			require.Equal(t, existing.Actor.UserID, site.EnterAs(fakes.Person{Subject: "1", Email: "pat@gmail.com", Verified: true}).ID)
			require.Equal(t, 1, site.Provider.Exchanges())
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
