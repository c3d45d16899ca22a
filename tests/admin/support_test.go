package admin

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnAdminAddsAUserAndCopiesTheirSignInLink(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	support.SetSite(root, harness.Fields{"sign_up": "invite"})
	console := app.SignIn(root)
	add := func(typed url.Values) *harness.Response {
		return support.SendForm(t, console, console.Open("/admin/users").HTML(), "#add-user", typed)
	}
	for typed, status := range map[string]int{"PAT@example.com": http.StatusConflict, "kim": http.StatusUnprocessableEntity} {
		require.Equal(t, typed, support.InputValue(add(url.Values{"email": {typed}}).Expect(status).HTML(), "details[open] #email[aria-invalid]"))
	}
	page := support.LandOn(console, add(url.Values{"email": {"kim@example.com"}, "tier": {"premium"}}))
	link := console.Submit(support.FormOn(t, page, `form[action$="/login-link"]`, nil)).Expect(http.StatusOK).HTML().Find("#secret").Text()
	kim := app.NewSession()
	support.PressButtonAt(kim, link).Expect(http.StatusSeeOther)
	require.Equal(t, "kim@example.com", support.AccountOf(kim))

	var lee struct{ Tier, URL string }
	root.Do(http.MethodPost, "/v1/admin/users", harness.Fields{"email": "lee@example.com", "admin": true}).
		Expect(http.StatusCreated).Decode(&lee)
	root.Do(http.MethodPost, "/v1/admin/users/lee@example.com/login-link", nil).Expect(http.StatusOK).Decode(&lee)
	require.Equal(t, "free", lee.Tier)
	session := app.NewSession()
	support.PressButtonAt(session, lee.URL).Expect(http.StatusSeeOther)
	session.Open("/admin").Expect(http.StatusOK)

	root.Do(http.MethodPost, "/v1/admin/users", harness.Fields{"email": "x@example.com", "tier": "gold"}).
		Expect(http.StatusUnprocessableEntity)
	root.Do(http.MethodPost, "/v1/admin/users/x@example.com/login-link", nil).Expect(http.StatusNotFound)
	support.SuspendUser(root, pat).Expect(http.StatusOK)
	require.Zero(t, console.Submit(support.ConsolePath(pat)+"/login-link", nil).Expect(http.StatusForbidden).HTML().Find("#secret").Length())

	require.Equal(t, []string{
		"root@example.com|issue sign-in link|kim@example.com|", "root@example.com|change tier|kim@example.com|free → premium",
		"root@example.com|add user|kim@example.com|",
	}, support.AuditLines(root, "subject=kim@example.com"))
	require.Len(t, support.AuditLines(root, "subject=lee@example.com"), 3)
	require.NotContains(t, support.StoredText(t, app)+app.Log.String(), path.Base(lee.URL))
}

func look(console *harness.Session, user *harness.User) *harness.Response {
	return console.Submit(fmt.Sprintf("/admin/workspaces/%d/look", user.Actor.WorkspaceID), nil)
}

func TestAnAdminLooksAtAWorkspaceAndCanChangeNothing(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, "--role=app")
	link, console, otherBrowser := pat.Shorten(support.SomePage), app.SignIn(root), app.SignIn(root)
	console.Get(support.LinkPage(link)).Expect(http.StatusNotFound)
	page := console.Open(support.ConsolePath(pat)).HTML()
	page = support.LandOn(console, console.Submit(support.FormOn(t, page, `form[action$="/look"]`, nil)))
	require.Contains(t, page.Find("#looking").Text(), "pat’s workspace")
	require.Contains(t, page.Find(".link-row").Text(), link.Code)
	for _, readable := range []string{support.LinkPage(link), "/app/analytics", "/app/members"} {
		console.Open(readable).Expect(http.StatusOK)
	}
	require.Equal(t, []string{fmt.Sprintf("root@example.com|look at workspace|pat@example.com|workspace %d", pat.Actor.WorkspaceID)},
		support.AuditLines(root, "action=look+at+workspace"))
	require.Equal(t, "root’s workspace", support.WorkspaceOf(otherBrowser))
	require.Len(t, support.RolesIn(pat), 1)

	router, ok := app.Server.Handler().(*echo.Echo)
	require.True(t, ok)
	writes := 0
	for _, route := range router.Routes() {
		// Unsubscribing takes a letter's token, and no session.
		if route.Method == http.MethodPost && strings.HasPrefix(route.Path, "/app") && route.Path != "/app/unsubscribe/:token" {
			writes++
			answer := console.Submit(support.RouteParameter.ReplaceAllString(route.Path, fmt.Sprint(link.ID)), url.Values{"confirmed": {"yes"}})
			require.Contains(t, answer.Expect(http.StatusForbidden).Body, "can change nothing", route.Path)
		}
	}
	require.Greater(t, writes, 30)

	console.Submit(support.ConsolePath(pat), url.Values{"tier": {"premium"}}).Expect(http.StatusSeeOther)
	require.Equal(t, "premium", pat.Me().Tier, "the console still works, in another tab")
	console.Submit(support.FormOn(t, page, "#looking", nil)).Expect(http.StatusSeeOther)
	require.Equal(t, "root’s workspace", support.WorkspaceOf(console))
}

func TestALookEndsByItself(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	helper := app.Admin("helper@example.com")
	console := app.SignIn(helper)
	console.Submit("/admin/workspaces/987654/look", nil).Expect(http.StatusNotFound)
	for why, end := range []func(){
		func() { app.Clock.Advance(time.Hour) },
		func() { support.PatchUser(root, helper, harness.Fields{"admin": false}).Expect(http.StatusOK) },
		func() { support.AwaitDeletion(t, app, support.DeleteAccount(app.SignIn(pat)).Location) },
	} {
		support.PatchUser(root, helper, harness.Fields{"admin": true}).Expect(http.StatusOK)
		look(console, pat).Expect(http.StatusSeeOther)
		require.Equal(t, "pat’s workspace", support.WorkspaceOf(console))
		end()
		require.Equal(t, "helper’s workspace", support.WorkspaceOf(console), why)
	}
}

func TestAnAdminIsToldOfAnAccountThatOnlyShowsTheAddress(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	link, console := support.Invite(app.Premium("owner@example.com"), "viewer").URL, app.SignIn(root)
	support.JoinAt(t, app.NewSession(), link, url.Values{"address": {"max@example.com"}}).Expect(http.StatusSeeOther)
	require.Contains(t, app.Run("login-link", "max@example.com").Stderr, "goes by its id")
	require.Equal(t, []string{"max’s workspace", "owner’s workspace"}, support.Shown(console.Open("/admin/users/4").HTML(), ".rows strong"))
	page := support.LandOn(console, console.Submit("/admin/users", url.Values{"email": {"Max@example.com"}}))
	require.Contains(t, page.Find("#toasts").Text(), "User 4 shows the same address")
}
