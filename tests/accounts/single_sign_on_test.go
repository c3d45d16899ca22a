package accounts

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/support"
)

const wayNames = `tr:has(form[action*="/providers/"]) strong`

// startFacebookAndSingleSignOn has someone at the second whose address nobody vouches for.
func startFacebookAndSingleSignOn(t *testing.T) (facebook, company support.ProviderSite) {
	t.Helper()
	provider := fakes.NewEntra(t)
	facebook = support.StartProviderSite(t, fakes.Facebook, append(provider.Flags(), "--oidc-name=Acme", "--no-rate-limits")...)
	return facebook, support.NewProviderSite(t, facebook.App, provider)
}

func TestSingleSignOnShowsAsConnectedAndCanBeDisconnected(t *testing.T) {
	t.Parallel()
	facebook, company := startFacebookAndSingleSignOn(t)
	session := company.OpenSettings()
	page := session.Open(support.SettingsPage).HTML()
	require.Equal(t, []string{"Acme", "Facebook"}, support.Shown(page, wayNames))
	require.Equal(t, []string{"Disconnect", "Connect"}, support.Shown(page, waysIn))

	disconnect := func(provider string) string {
		question := session.Submit(support.FormOn(t, session.Open(support.SettingsPage).HTML(), `form[action$="/`+provider+`/disconnect"]`, nil))
		answer := session.Submit(support.FormOn(t, question.Expect(http.StatusOK).HTML(), "#question", nil))
		return support.LandOn(session, answer).Find("#toasts").Text()
	}
	require.Contains(t, disconnect("oidc"), "your only way to sign in")
	facebook.Connect(session)
	require.Contains(t, disconnect("facebook"), "Disconnected.", "single sign-on is a way in")
	facebook.Connect(session)

	action, form := support.FormOn(t, session.Open(support.SettingsPage).HTML(), `form[action$="/oidc/disconnect"]`, nil)
	form.Del("_csrf")
	form.Set("confirmed", "yes")
	company.SignIn(company.User("stranger@example.com")).Submit(action, form).Expect(http.StatusNotFound)
	require.Contains(t, disconnect("oidc"), "Disconnected.")
	require.Equal(t, []string{"Disconnect", "Connect"}, support.Shown(session.Open(support.SettingsPage).HTML(), waysIn))
}

func TestFacebookKeepsAnAccountThatHasSingleSignOn(t *testing.T) {
	t.Parallel()
	facebook, company := startFacebookAndSingleSignOn(t)
	session := facebook.OpenSettings()
	session.Submit("/app/links", url.Values{"long_url": {support.SomePage}, "custom_alias": {"mine"}}).Expect(http.StatusSeeOther)
	company.Connect(session)

	require.Equal(t, "Your Facebook data has been deleted", support.ReceiptAt(facebook.App, forgetAtFacebook(facebook.App, "1001")))
	facebook.Visit("mine").ExpectRedirect(support.SomePage)
	require.Contains(t, company.OpenSettings().Open("/app/links").Body, support.SomePage)
}

func TestAnIdentityAtAFormerIssuerIsNoWayIn(t *testing.T) {
	t.Parallel()
	former := support.StartProviderSite(t, fakes.Generic)
	pat := fakes.Person{Subject: "1", Email: "pat@example.com", Verified: true}
	former.EnterAs(pat)
	provider := fakes.NewOIDC(t, fakes.Generic)
	current := support.NewProviderSite(t, former.Another(append(provider.Flags(), "--oidc-name=Acme")...), provider)
	provider.SignInAs(pat)

	session := current.OpenSettings()
	page := session.Open(support.SettingsPage).HTML()
	require.Equal(t, []string{former.Provider.URL, "Acme"}, support.Shown(page, wayNames))
	question := session.Submit(support.FormOn(t, page, `tr:contains("No longer offered") form`, nil)).Expect(http.StatusOK).HTML()
	page = support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil)))
	require.Equal(t, []string{"Acme"}, support.Shown(page, wayNames), "the same subject at the current issuer stays")
	require.Equal(t, []string{"Disconnect"}, support.Shown(page, waysIn))
}
