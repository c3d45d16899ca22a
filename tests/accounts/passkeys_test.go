package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const passkeyNames = ".passkey strong"

func passkeyPath(t *testing.T, app *harness.App, n int) string {
	t.Helper()
	return fmt.Sprint(support.SettingsPage, "/passkeys/", support.StoredRows[models.Passkey](t, app)[n].ID)
}

func removePasskey(session *harness.Session, path string) string {
	return support.LandOn(session, session.Submit(path+"/remove", url.Values{"confirmed": {"yes"}})).Find("#toasts").Text()
}

func TestAPasskeyIsAddedNamedUsedAndRemoved(t *testing.T) {
	t.Parallel()
	app, _, pat := support.StartConsole(t, support.AtPasskeyOrigin)
	session := app.SignIn(pat)
	laptop := support.AddPasskey(t, session, "")
	path := passkeyPath(t, app, 0)
	require.Contains(t, session.Submit(path+"/remove", nil).Body, "you will need a link from an admin")
	support.AddPasskey(t, session, "<b>Phone</b>")
	require.NotContains(t, session.Submit(path+"/remove", nil).Body, "you will need a link from an admin")
	require.Equal(t, []string{"Chrome on Windows", "<b>Phone</b>"}, support.Shown(session.Open(support.SettingsPage).HTML(), passkeyNames))

	tab, otherTab := session.Submit(path+"/rename", nil).HTML(), session.Submit(path+"/rename", nil).HTML()
	session.Submit(support.FormOn(t, tab, "#question", url.Values{"passkey_name": {" "}})).Expect(http.StatusUnprocessableEntity)
	session.Submit(support.FormOn(t, tab, "#question", url.Values{"passkey_name": {"Laptop"}})).Expect(http.StatusSeeOther)
	session.Submit(support.FormOn(t, otherTab, "#question", nil)).Expect(http.StatusSeeOther)
	stale := session.Submit(support.FormOn(t, otherTab, "#question", url.Values{"passkey_name": {"Desk"}})).Expect(http.StatusConflict)
	require.Contains(t, stale.Body, "renamed “Laptop” elsewhere")

	other := app.Another()
	fresh := app.NewSession()
	form := support.PasskeyAnswer(fresh, laptop)
	form.Set("next", "/app/analytics")
	require.Equal(t, "/app/analytics", fresh.Submit(other.URL+"/auth/passkey", form).Expect(http.StatusSeeOther).Location)
	require.Equal(t, pat.Email, support.AccountOf(fresh))
	require.Contains(t, support.Shown(fresh.Open(support.SettingsPage).HTML(), ".passkey p")[0], "used just now")
	require.Contains(t, fresh.Get(support.SettingsPage+"/download").Body, `"name":"Laptop"`)

	stranger := app.SignIn(app.User("stranger@example.com"))
	for _, action := range []string{"/rename", "/remove"} {
		stranger.Submit(path+action, url.Values{"confirmed": {"yes"}, "passkey_name": {"Mine"}}).Expect(http.StatusNotFound)
	}
	require.Contains(t, removePasskey(session, path), "Passkey removed")
	late := app.NewSession()
	require.Contains(t, late.Submit("/auth/passkey", support.PasskeyAnswer(late, laptop)).Expect(http.StatusUnprocessableEntity).Body,
		"No account here has that passkey")

	support.AwaitDeletion(t, app, support.DeleteAccount(session).Location)
	require.Zero(t, support.CountRows(t, app, "passkeys"))
}

func TestOnlyATrueAnswerToAFreshChallengeSignsIn(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, support.AtPasskeyOrigin)
	device := support.AddPasskey(t, app.SignIn(pat), "Laptop")
	changed := func(change func(*fakes.Authenticator)) *fakes.Authenticator {
		copied := *device
		change(&copied)
		return &copied
	}
	session := app.NewSession()
	refuses := func(form url.Values, status int, why string) {
		t.Helper()
		require.NotEmpty(t, session.Submit("/auth/passkey", form).Expect(status).HTML().Find("[role=alert], .message p").Text(), why)
		require.False(t, support.IsSignedIn(t, session.Client), why)
	}
	for why, wrong := range map[string]*fakes.Authenticator{
		"another key":          device.Forge(),
		"another site":         changed(func(a *fakes.Authenticator) { a.Origin = "https://phish.example" }),
		"no check of the user": changed(func(a *fakes.Authenticator) { a.Unverified = true }),
	} {
		refuses(support.PasskeyAnswer(session, wrong), http.StatusUnprocessableEntity, why)
	}
	refuses(url.Values{"answer": {"{}"}}, http.StatusUnprocessableEntity, "nonsense")

	slow := support.PasskeyAnswer(session, device)
	app.Clock.Advance(5 * time.Minute)
	refuses(slow, http.StatusUnprocessableEntity, "too late")

	used := support.PasskeyAnswer(session, device)
	answers := harness.AtOnce(4, func(int) *harness.Response {
		browser := app.NewSession()
		browser.Open("/login")
		return browser.Submit("/auth/passkey", used)
	})
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusUnprocessableEntity: 3}, support.CountStatuses(answers))

	device.Uses = 7
	support.SignInByPasskey(app, device)
	refuses(support.PasskeyAnswer(session, device), http.StatusUnprocessableEntity, "a copy, whose counter is behind")

	device.Uses++
	support.SuspendUser(root, pat).Expect(http.StatusOK)
	refuses(support.PasskeyAnswer(session, device), http.StatusForbidden, "suspended")

	waiting := support.PasskeyAnswer(session, device)
	support.SetSite(root, harness.Fields{"passkeys": false})
	refuses(waiting, http.StatusNotFound, "turned off")
}

func TestAChallengeAddsAPasskeyOnlyForWhoeverAskedForIt(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, support.AtPasskeyOrigin)
	pats, roots, device := app.SignIn(pat), app.SignIn(root), fakes.NewAuthenticator(t, support.PasskeyOrigin)
	answer := url.Values{"answer": {device.Create(pats.Submit(support.SettingsPage+"/passkeys/options", nil).Body)}}
	require.Contains(t, support.LandOn(roots, roots.Submit(support.SettingsPage+"/passkeys", answer)).Find("#toasts").Text(), "expired")
	require.Contains(t, support.LandOn(pats, pats.Submit(support.SettingsPage+"/passkeys", answer)).Find("#toasts").Text(), "Passkey added")
	copied := *device
	require.Contains(t, support.LandOn(roots, support.OfferPasskey(roots, &copied, "Theirs")).Find("#toasts").Text(), "added already")
	require.Equal(t, pat.Email, support.AccountOf(support.SignInByPasskey(app, device)))
}

func TestTheLastWayInCannotBeRemoved(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t, support.AtPasskeyOrigin)
	session := app.NewSession()
	support.LandOn(session, support.JoinAt(t, session, support.Invite(owner, "viewer").URL, url.Values{"address": {"kim@example.com"}}))
	require.Equal(t, []string{"Add a passkey"}, support.Shown(session.Open("/app/links").HTML(), "#no-way-back button"))
	support.AddPasskey(t, session, "Old")
	require.Zero(t, session.Open("/app/links").HTML().Find("#no-way-back").Length())
	old := passkeyPath(t, app, 0)
	require.Contains(t, removePasskey(session, old), "your only way to sign in")
	device := support.AddPasskey(t, session, "New")
	require.Contains(t, removePasskey(session, old), "Passkey removed")
	require.Equal(t, "pat’s workspace", support.WorkspaceOf(support.SignInByPasskey(app, device)))
}

func TestPasskeysAreNotOfferedWhereBrowsersWouldRefuseThem(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"http://192.0.2.1", "http://links.example.com", "https://192.0.2.1"} {
		app, root, _ := support.StartConsole(t, "--base-url="+address)
		require.NotContains(t, app.Get("/login").Body, "data-passkey", address)
		require.Contains(t, support.PatchSite(root, harness.Fields{"admin_passkey": true}).
			ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "only at a domain name with HTTPS")
	}
}

func TestTheConsoleCanRequireAPasskeyAndTheCommandLineLetsAnAdminBackIn(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, support.AtPasskeyOrigin)
	rule := harness.Fields{"admin_passkey": true}
	require.Contains(t, support.PatchSite(root, rule).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "Add a passkey of your own")
	proven, other := app.SignIn(root), app.SignIn(root)
	require.Equal(t, 1, proven.Open("/admin").HTML().Find("#no-way-back").Length())
	device := support.AddPasskey(t, proven, "Key")
	path := passkeyPath(t, app, 0)
	support.SetSite(root, rule)
	support.PatchSite(root, harness.Fields{"passkeys": false}).Expect(http.StatusUnprocessableEntity)

	proven.Open("/admin/users").Expect(http.StatusOK)
	require.Contains(t, removePasskey(proven, path), "this is your last")
	gate := other.Open("/admin/users?q=pat").Expect(http.StatusForbidden).HTML()
	other.Submit(support.ConsolePath(pat)+"/promote", url.Values{"confirmed": {"yes"}}).Expect(http.StatusForbidden)
	other.Submit(support.SettingsPage+"/keys", url.Values{"name": {"A way round"}}).Expect(http.StatusForbidden)
	other.Submit(support.SettingsPage+"/passkeys/options", nil).Expect(http.StatusForbidden)
	require.Contains(t, removePasskey(other, path), "must sign in with a passkey")
	app.Admin("second@example.com")
	other.Submit(support.SettingsPage+"/delete", url.Values{"confirmed": {"yes"}})
	other.Open("/app/links").Expect(http.StatusOK)
	require.NotContains(t, app.SignIn(pat).Open("/admin").Expect(http.StatusForbidden).Body, "data-passkey")

	action, form := support.FormOn(t, gate, "form[data-passkey=get]", support.PasskeyAnswer(other, device))
	require.Equal(t, "/admin/users?q=pat", other.Submit(action, form).Expect(http.StatusSeeOther).Location)
	other.Open("/admin/users").Expect(http.StatusOK)

	app.MustRun("user", "set", root.Email, "--remove-passkeys")
	require.False(t, support.IsSignedIn(t, other.Client), "whoever found the device is signed out")
	back := app.SignIn(root)
	require.Equal(t, 1, back.Open("/admin").Expect(http.StatusForbidden).HTML().Find("form[data-passkey=create]").Length())
	support.AddPasskey(t, back, "New key")
	back.Open("/admin").Expect(http.StatusOK)

	plain := app.SignIn(root)
	app.MustRun("site", "set", "--no-admin-passkey")
	harness.Eventually(t, http.StatusOK, func() int { return plain.Get("/admin").Status })
	require.Subset(t, support.AuditLines(root, "author=command+line"), []string{
		"command line|remove passkeys|root@example.com|", "command line|edit site|Terse|The console needs a passkey: turned off",
	})
}
