package tests

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
)

const wayNames = `tr:has(form[action*="/providers/"]) strong`

// startFacebookAndSingleSignOn has someone at the second whose address nobody vouches for.
func startFacebookAndSingleSignOn(t *testing.T) (facebook, company providerSite) {
	t.Helper()
	provider := fakes.NewEntra(t)
	facebook = startProviderSite(t, fakes.Facebook, append(provider.Flags(), "--oidc-name=Acme", "--no-rate-limits")...)
	return facebook, providerSite{facebook.App, provider, t}
}

func TestSingleSignOnShowsAsConnectedAndCanBeDisconnected(t *testing.T) {
	t.Parallel()
	facebook, company := startFacebookAndSingleSignOn(t)
	session := company.openSettings()
	page := session.Open(settingsPage).HTML()
	require.Equal(t, []string{"Acme", "Facebook"}, shown(page, wayNames))
	require.Equal(t, []string{"Disconnect", "Connect"}, shown(page, waysIn))

	disconnect := func(provider string) string {
		question := session.Submit(formOn(t, session.Open(settingsPage).HTML(), `form[action$="/`+provider+`/disconnect"]`, nil))
		answer := session.Submit(formOn(t, question.Expect(http.StatusOK).HTML(), "#question", nil))
		return landOn(session, answer).Find("#toasts").Text()
	}
	require.Contains(t, disconnect("oidc"), "your only way to sign in")
	facebook.connect(session)
	require.Contains(t, disconnect("facebook"), "Disconnected.", "single sign-on is a way in")
	facebook.connect(session)

	action, form := formOn(t, session.Open(settingsPage).HTML(), `form[action$="/oidc/disconnect"]`, nil)
	form.Del("_csrf")
	form.Set("confirmed", "yes")
	company.SignIn(company.User("stranger@example.com")).Submit(action, form).Expect(http.StatusNotFound)
	require.Contains(t, disconnect("oidc"), "Disconnected.")
	require.Equal(t, []string{"Disconnect", "Connect"}, shown(session.Open(settingsPage).HTML(), waysIn))
}

func TestFacebookKeepsAnAccountThatHasSingleSignOn(t *testing.T) {
	t.Parallel()
	facebook, company := startFacebookAndSingleSignOn(t)
	session := facebook.openSettings()
	session.Submit("/app/links", url.Values{"long_url": {somePage}, "custom_alias": {"mine"}}).Expect(http.StatusSeeOther)
	company.connect(session)

	require.Equal(t, "Your Facebook data has been deleted", receiptAt(facebook.App, forgetAtFacebook(facebook.App, "1001")))
	facebook.Visit("mine").ExpectRedirect(somePage)
	require.Contains(t, company.openSettings().Open("/app/links").Body, somePage)
}

func TestAnIdentityAtAFormerIssuerIsNoWayIn(t *testing.T) {
	t.Parallel()
	former := startProviderSite(t, fakes.Generic)
	pat := fakes.Person{Subject: "1", Email: "pat@example.com", Verified: true}
	former.enterAs(pat)
	provider := fakes.NewOIDC(t, fakes.Generic)
	current := providerSite{former.Another(append(provider.Flags(), "--oidc-name=Acme")...), provider, t}
	provider.SignInAs(pat)

	session := current.openSettings()
	page := session.Open(settingsPage).HTML()
	require.Equal(t, []string{former.provider.URL, "Acme"}, shown(page, wayNames))
	question := session.Submit(formOn(t, page, `tr:contains("No longer offered") form`, nil)).Expect(http.StatusOK).HTML()
	page = landOn(session, session.Submit(formOn(t, question, "#question", nil)))
	require.Equal(t, []string{"Acme"}, shown(page, wayNames), "the same subject at the current issuer stays")
	require.Equal(t, []string{"Disconnect"}, shown(page, waysIn))
}
