package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestAFilteredReportIsNotComparedWithAPeriodThatItCannotSee(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	link := user.Shorten(somePage)
	visitTimes(app.Client, link, 3)
	user.AwaitClicks(link.Code, 3)
	app.Clock.Advance(20 * oneDay)
	user.Renew(link.Code).Expect(http.StatusOK)
	app.Clock.Advance(20 * oneDay)
	visitTimes(app.Client, link, 1)
	user.AwaitClicks(link.Code, 4)
	harness.Eventually(t, 1, func() int { return countRows(t, app, "workspace_days WHERE detail IS NULL") })
	session := app.SignIn(user)
	changeOf := func(query string) string {
		return shown(session.Get("/app/analytics?"+query).Expect(http.StatusOK).HTML(), ".stat-change")[0]
	}
	require.Contains(t, changeOf(""), "from 3")
	require.Equal(t, "No comparison", changeOf("browser=Chrome"))
	require.Contains(t, changeOf("browser=Chrome&range=7d"), "New")

	setTier := harness.Fields{"tier": "premium"}
	app.Admin("root@example.com").Do(http.MethodPatch, fmt.Sprint("/v1/admin/users/", user.Actor.UserID), setTier).Expect(http.StatusOK)
	require.Equal(t, "No comparison", changeOf("browser=Chrome"), "an upgrade brings no detail back")
	require.Contains(t, session.Get("/app/analytics?browser=Chrome").Body, "Filters leave out 3 clicks")
}

func TestAnAnalyticsPageGetsNothingOfTheWorkspaceThatAnotherTabSwitchedTo(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	session := app.SignIn(team.editor)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.id), nil).Expect(http.StatusSeeOther)
	page := session.Get("/app/analytics").Expect(http.StatusOK).HTML()
	poll, export := page.Find("#latest").AttrOr("data-poll", ""), page.Find("#exports a").AttrOr("href", "")
	session.Get(poll).Expect(http.StatusNoContent)
	session.Get(export).Expect(http.StatusOK)

	home, err := app.Server.Accounts.Home(t.Context(), team.editor.Actor.UserID)
	require.NoError(t, err)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", home.WorkspaceID), nil).Expect(http.StatusSeeOther)
	session.Get(poll).Expect(http.StatusConflict)
	session.Get(export).Expect(http.StatusConflict)
}

func TestTheLiveViewSaysWhyItHasStopped(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, team := startTeam(t)
	link := team.owner.Shorten(somePage)
	signIn, err := app.Server.LoginLinks.Issue(t.Context(), team.editor.Actor.UserID)
	require.NoError(t, err)
	browser.Open(signIn)
	browser.Follow("form button")
	inAnotherTab := func(action string) {
		const form = `new URLSearchParams({_csrf: document.querySelector("[name=_csrf]").value})`
		browser.Evaluate(fmt.Sprintf(`fetch(%q, {method: "POST", body: %s})`, action, form))
	}
	awaitStopped := func(reason string) {
		browser.Await(`[...document.querySelectorAll("[data-stopped]")].filter((n) => n.checkVisibility()).map((n) => n.dataset.stopped)`, reason)
		browser.Await(`document.querySelector("#live").innerText.split(/\W/)[0]`, "Stopped")
	}

	browser.Open(app.URL + "/app/analytics")
	visitTimes(app.Client, link, 1)
	team.owner.AwaitClicks(link.Code, 1)
	inAnotherTab(fmt.Sprintf("/app/workspaces/%d/switch", team.id))
	awaitStopped("elsewhere")
	browser.AwaitCount(".latest li", 0)
	browser.Click(`[data-view="range:7 days"]`)
	browser.AwaitText(".stat-value", "1")
	browser.Await(`document.querySelector("[name=_workspace]").value`, fmt.Sprint(team.id))

	browser.Open(app.URL + linkPage(link))
	team.owner.Delete(link.Code).Expect(http.StatusNoContent)
	awaitStopped("gone")

	browser.Open(app.URL + "/app/analytics")
	inAnotherTab("/auth/logout")
	awaitStopped("signed-out")
}
