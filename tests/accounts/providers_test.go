package accounts

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/fakes"
	"terse/tests/support"
)

func TestASecondProviderLeadsToTheSameAccount(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	atFacebook := fakes.Person{Subject: "77", Email: "other@example.com", Name: "P. Doe"}
	pat := site.google.EnterAs(fakes.Person{Subject: "1001", Email: "pat@gmail.com", Verified: true})
	session := site.google.OpenSettings()
	require.Equal(t, []string{"Disconnect", "Connect"}, support.Shown(session.Open(support.SettingsPage).HTML(), waysIn))

	site.facebook.Provider.SignInAs(atFacebook)
	page := site.facebook.Connect(session)
	require.Contains(t, page.Find("#toasts").Text(), "Facebook is connected.")
	require.Equal(t, []string{"Disconnect", "Disconnect"}, support.Shown(page, waysIn))
	require.Equal(t, pat, site.facebook.EnterAs(atFacebook))

	action, form := support.FormOn(t, page, `form[action$="/facebook/disconnect"]`, nil)
	stranger := site.SignIn(site.User("stranger@example.com"))
	stranger.Submit(action, url.Values{"subject": {"77"}}).Expect(http.StatusNotFound)
	action, form = support.FormOn(t, session.Submit(action, form).Expect(http.StatusOK).HTML(), "#question", nil)
	stranger.Submit(action, url.Values{"subject": {"77"}, "confirmed": {"yes"}}).Expect(http.StatusNotFound)
	require.Equal(t, []string{"Disconnect", "Connect"}, support.Shown(support.LandOn(session, session.Submit(action, form)), waysIn))
	require.NotEqual(t, pat.ID, site.facebook.EnterAs(atFacebook).ID)

	require.Contains(t, site.facebook.Connect(session).Find("#toasts").Text(), "already belongs to another account")
	require.NotEqual(t, pat.ID, site.facebook.EnterAs(atFacebook).ID)
}

func TestTheOnlyWayInCannotBeDisconnected(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	session := site.facebook.OpenSettings()
	disconnect := func() string {
		answer := session.Submit(support.SettingsPage+"/providers/facebook/disconnect", url.Values{"subject": {"1001"}, "confirmed": {"yes"}})
		return support.LandOn(session, answer).Find("#toasts").Text()
	}
	require.Contains(t, disconnect(), "your only way to sign in")
	site.google.Connect(session)
	require.Contains(t, disconnect(), "Disconnected.")
}

func TestConnectingNeedsTheLoginSessionThatBeganIt(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	pat, sam := site.User("pat@example.com"), site.User("sam@example.com")

	session := site.SignIn(pat)
	session.Submit(support.SettingsPage+"/providers/nowhere/connect", nil).Expect(http.StatusNotFound)
	session.Submit(support.SettingsPage+"/providers/google/connect", url.Values{"_csrf": {"stale"}}).Expect(http.StatusForbidden)

	callback := site.google.BeginConnecting(session)
	link, err := site.Server.LoginLinks.Issue(t.Context(), access.Operator, sam.Actor.UserID)
	require.NoError(t, err)
	session.Submit(link, nil).Expect(http.StatusSeeOther)
	require.Contains(t, support.LandOn(session, session.Get(callback)).Find("#toasts").Text(), "another tab or login session")

	callback = site.google.BeginConnecting(session)
	session.Submit("/auth/logout", nil).Expect(http.StatusSeeOther)
	require.Contains(t, session.Get(callback).Expect(http.StatusUnauthorized).Body, "Google was not connected")
	require.False(t, support.IsSignedIn(t, session.Client))

	session = site.SignIn(pat)
	site.facebook.Provider.Behave(fakes.Quirks{Cancel: true})
	require.Contains(t, site.facebook.Connect(session).Find("#toasts").Text(), "cancelled")
	require.Zero(t, support.CountRows(t, site.App, "identities"))
}
