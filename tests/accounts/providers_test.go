package tests

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
)

func TestASecondProviderLeadsToTheSameAccount(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	atFacebook := fakes.Person{Subject: "77", Email: "other@example.com", Name: "P. Doe"}
	pat := site.google.enterAs(fakes.Person{Subject: "1001", Email: "pat@gmail.com", Verified: true})
	session := site.google.openSettings()
	require.Equal(t, []string{"Disconnect", "Connect"}, shown(session.Open(settingsPage).HTML(), waysIn))

	site.facebook.provider.SignInAs(atFacebook)
	page := site.facebook.connect(session)
	require.Contains(t, page.Find("#toasts").Text(), "Facebook is connected.")
	require.Equal(t, []string{"Disconnect", "Disconnect"}, shown(page, waysIn))
	require.Equal(t, pat, site.facebook.enterAs(atFacebook))

	action, form := formOn(t, page, `form[action$="/facebook/disconnect"]`, nil)
	stranger := site.SignIn(site.User("stranger@example.com"))
	stranger.Submit(action, url.Values{"subject": {"77"}}).Expect(http.StatusNotFound)
	action, form = formOn(t, session.Submit(action, form).Expect(http.StatusOK).HTML(), "#question", nil)
	stranger.Submit(action, url.Values{"subject": {"77"}, "confirmed": {"yes"}}).Expect(http.StatusNotFound)
	require.Equal(t, []string{"Disconnect", "Connect"}, shown(landOn(session, session.Submit(action, form)), waysIn))
	require.NotEqual(t, pat.ID, site.facebook.enterAs(atFacebook).ID)

	require.Contains(t, site.facebook.connect(session).Find("#toasts").Text(), "already belongs to another account")
	require.NotEqual(t, pat.ID, site.facebook.enterAs(atFacebook).ID)
}

func TestTheOnlyWayInCannotBeDisconnected(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	session := site.facebook.openSettings()
	disconnect := func() string {
		answer := session.Submit(settingsPage+"/providers/facebook/disconnect", url.Values{"subject": {"1001"}, "confirmed": {"yes"}})
		return landOn(session, answer).Find("#toasts").Text()
	}
	require.Contains(t, disconnect(), "your only way to sign in")
	site.google.connect(session)
	require.Contains(t, disconnect(), "Disconnected.")
}

func TestConnectingNeedsTheLoginSessionThatBeganIt(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	pat, sam := site.User("pat@example.com"), site.User("sam@example.com")

	session := site.SignIn(pat)
	session.Submit(settingsPage+"/providers/nowhere/connect", nil).Expect(http.StatusNotFound)
	session.Submit(settingsPage+"/providers/google/connect", url.Values{"_csrf": {"stale"}}).Expect(http.StatusForbidden)

	callback := site.google.beginConnecting(session)
	link, err := site.Server.LoginLinks.Issue(t.Context(), sam.Actor.UserID)
	require.NoError(t, err)
	session.Submit(link, nil).Expect(http.StatusSeeOther)
	require.Contains(t, landOn(session, session.Get(callback)).Find("#toasts").Text(), "another tab or login session")

	callback = site.google.beginConnecting(session)
	session.Submit("/auth/logout", nil).Expect(http.StatusSeeOther)
	require.Contains(t, session.Get(callback).Expect(http.StatusUnauthorized).Body, "Google was not connected")
	require.False(t, isSignedIn(t, session.Client))

	session = site.SignIn(pat)
	site.facebook.provider.Behave(fakes.Quirks{Cancel: true})
	require.Contains(t, site.facebook.connect(session).Find("#toasts").Text(), "cancelled")
	require.Zero(t, countRows(t, site.App, "identities"))
}
