package accounts

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/support"
)

func withParameter(address *url.URL, name, value string) string {
	query := address.Query()
	query.Set(name, value)
	return address.Path + "?" + query.Encode()
}

func TestSignInNeedsThisBrowsersState(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		browser, stranger := site.NewSession(), site.NewSession()
		callback := site.Approach(browser, site.StartPath())
		for _, state := range []string{"wrong", ""} {
			site.RequireTurnedAway(browser, browser.Get(withParameter(callback, "state", state)), http.StatusBadRequest, "expired")
			site.RequireTurnedAway(stranger, stranger.Get(withParameter(callback, "state", state)), http.StatusBadRequest, "expired")
		}
		site.RequireTurnedAway(stranger, stranger.Get(callback.RequestURI()), http.StatusBadRequest, "expired")
		require.Zero(t, site.Provider.Exchanges())

		browser.Get(callback.RequestURI()).Expect(http.StatusSeeOther)
		require.True(t, support.IsSignedIn(t, browser.Client), "a stray callback does not spoil the real one")
	})
}

func TestSignInCodeWorksOnceAndOnlyWithItsVerifier(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		browser := site.NewSession()
		spent := site.Approach(browser, site.StartPath())
		browser.Get(spent.RequestURI()).Expect(http.StatusSeeOther)
		browser.Get(spent.RequestURI()).Expect(http.StatusBadRequest)
		unspent := site.Approach(site.NewSession(), site.StartPath())

		for _, code := range []string{spent.Query().Get("code"), unspent.Query().Get("code")} {
			other := site.NewSession()
			answer := other.Get(withParameter(site.Approach(other, site.StartPath()), "code", code))
			site.RequireTurnedAway(other, answer, http.StatusServiceUnavailable, "did not work")
			require.NotContains(t, site.Log.String(), code)
		}
		require.Equal(t, 3, site.Provider.Exchanges(), "a refused code is not sent again")
		require.Regexp(t, "invalid_grant|This authorization code has been used", site.Log.String())
	})
}

func TestSignInRefusesABadToken(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		for _, row := range []struct {
			quirks fakes.Quirks
			logged string
		}{
			{fakes.Quirks{Claims: map[string]any{"nonce": "another"}}, "nonce"},
			{fakes.Quirks{Claims: map[string]any{"nonce": nil}}, "nonce"},
			{fakes.Quirks{Claims: map[string]any{"aud": "another-client"}}, "audience"},
			{fakes.Quirks{Claims: map[string]any{"iss": "https://issuer.example"}}, "different provider"},
			{fakes.Quirks{Claims: map[string]any{"exp": time.Now().Add(-time.Minute).Unix()}}, "expired"},
			{fakes.Quirks{Claims: map[string]any{"sub": nil}}, "subject"},
			{fakes.Quirks{UnpublishedKey: true}, "signature"},
		} {
			site.Provider.Behave(row.quirks)
			before := len(site.Log.String())
			browser, answer := site.Attempt()
			site.RequireTurnedAway(browser, answer, http.StatusServiceUnavailable, "did not work")
			require.Contains(t, site.Log.String()[before:], row.logged)
		}
		require.Empty(t, support.StoredRows[models.User](t, site.App))
	})
}

func TestSignInCancelled(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		site.Provider.Behave(fakes.Quirks{Cancel: true})
		browser := site.NewSession()
		callback := site.Approach(browser, site.StartPath()+"?next=/app/settings")
		answer := browser.Get(withParameter(callback, "error_description", "Telephone us"))
		site.RequireTurnedAway(browser, answer, http.StatusForbidden, "cancelled")
		require.Contains(t, answer.Body, "next=%2Fapp%2Fsettings")
		require.NotContains(t, answer.Body, "Telephone us", "anyone can write that parameter")
	})
}

func TestSignInWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Generic, "--oidc-name=Acme")
	browser := site.NewSession()
	site.Provider.Behave(fakes.Quirks{Down: true})
	site.RequireTurnedAway(browser, browser.Get(site.StartPath()), http.StatusServiceUnavailable, "with Acme did not work")
	require.Contains(t, site.Log.String(), "TERSE_OIDC_ISSUER")

	site.Provider.Behave(fakes.Quirks{})
	callback := site.Approach(browser, site.StartPath())
	site.Provider.Behave(fakes.Quirks{Down: true})
	site.RequireTurnedAway(browser, browser.Get(callback.RequestURI()), http.StatusServiceUnavailable, "did not work")

	site.Provider.Behave(fakes.Quirks{})
	site.EnterAs(fakes.Person{Subject: "1"})
}

func TestSignInWithAWrongClientSecret(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Facebook, "--facebook-client-secret=mistyped")
	browser, answer := site.Attempt()
	site.RequireTurnedAway(browser, answer, http.StatusServiceUnavailable, "did not work")
	require.Contains(t, site.Log.String(), "Error validating client secret")
	require.NotContains(t, site.Log.String(), "mistyped")
}

func TestSignInReturnsOnlyToTheDashboard(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Google, "--no-rate-limits")
	signedIn := site.SignIn(site.User("sam@example.com"))
	landings := map[string]string{
		"/app/settings":        "/app/settings",
		"/app/links?q=a+b%26c": "/app/links?q=a+b%26c",
		"/app/links?q=é\"<":    "/app/links?q=%C3%A9%22%3C",
		"/app/settings#keys":   "/app/settings",
	}
	long := "/app/x?q=" + strings.Repeat("a", 3000)
	landings[long] = long
	for _, elsewhere := range []string{
		"", "https://other.example/app/x", "//other.example/app", "///other.example", `/\other.example`, "/\t/other.example",
		"javascript:alert(1)", "https:/app/x", "app/settings", "/app/x\r\nSet-Cookie: a=b",
		// A short link is on this host, and leads anywhere.
		"/promo", "/apple", "/app/../promo", "/app/%2e%2e/promo", `/app/..\promo`, "/app/.\t./promo",
	} {
		landings[elsewhere] = "/app/links"
	}
	for next, want := range landings {
		query := "?" + url.Values{"next": {next}}.Encode()
		require.Equal(t, want, signedIn.Get("/login"+query).Location, next)
		browser := site.NewSession()
		require.Equal(t, want, browser.Get(site.Approach(browser, site.StartPath()+query).RequestURI()).Location, next)
	}

	// The cookie that carries the path is not trusted either.
	begun := site.Get(site.StartPath())
	kept := support.CookieSetBy(t, begun, "terse_attempt_google")
	encode := func(path string) string { return base64.RawURLEncoding.EncodeToString([]byte(path)) }
	altered := strings.Replace(kept.Value, encode("/app/links"), encode("//other.example"), 1)
	require.NotEqual(t, kept.Value, altered)
	answer := site.WithHeader("Cookie", kept.Name+"="+altered).Get(site.Get(begun.Location).Location)
	require.Equal(t, "/app/links", answer.Expect(http.StatusSeeOther).Location)
}
