package analytics

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAFilteredReportIsNotComparedWithAPeriodThatItCannotSee(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	link := user.Shorten(support.SomePage)
	support.VisitTimes(app.Client, link, 3)
	user.AwaitClicks(link.Code, 3)
	app.Clock.Advance(20 * support.OneDay)
	user.Renew(link.Code).Expect(http.StatusOK)
	app.Clock.Advance(20 * support.OneDay)
	support.VisitTimes(app.Client, link, 1)
	user.AwaitClicks(link.Code, 4)
	harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "workspace_days WHERE detail IS NULL") })
	session := app.SignIn(user)
	changeOf := func(query string) string {
		return support.Shown(session.Get("/app/analytics?"+query).Expect(http.StatusOK).HTML(), ".stat-change")[0]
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
	app, team := support.StartTeam(t)
	session := app.SignIn(team.Editor)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.ID), nil).Expect(http.StatusSeeOther)
	page := session.Get("/app/analytics").Expect(http.StatusOK).HTML()
	poll, export := page.Find("#latest").AttrOr("data-poll", ""), page.Find("#exports a").AttrOr("href", "")
	session.Get(poll).Expect(http.StatusNoContent)
	session.Get(export).Expect(http.StatusOK)

	home, err := app.Server.Accounts.Home(t.Context(), team.Editor.Actor.UserID)
	require.NoError(t, err)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", home.WorkspaceID), nil).Expect(http.StatusSeeOther)
	session.Get(poll).Expect(http.StatusConflict)
	session.Get(export).Expect(http.StatusConflict)
}

func TestTheLiveViewSaysWhyItHasStopped(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, team := support.StartTeam(t)
	link := team.Owner.Shorten(support.SomePage)
	app.SignIn(team.Editor).Submit("/app/workspaces", url.Values{"name": {"Last used"}}).Expect(http.StatusSeeOther)
	signIn, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, team.Editor.Actor.UserID)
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
	support.VisitTimes(app.Client, link, 1)
	team.Owner.AwaitClicks(link.Code, 1)
	inAnotherTab(fmt.Sprintf("/app/workspaces/%d/switch", team.ID))
	awaitStopped("elsewhere")
	browser.AwaitCount(".latest li", 0)
	browser.Click(`[data-view="range:7 days"]`)
	browser.AwaitText(".stat-value", "1")
	browser.Await(`document.querySelector("[name=_workspace]").value`, fmt.Sprint(team.ID))

	browser.Open(app.URL + support.LinkPage(link))
	team.Owner.Delete(link.Code).Expect(http.StatusNoContent)
	awaitStopped("gone")

	browser.Open(app.URL + "/app/analytics")
	inAnotherTab("/auth/logout")
	awaitStopped("signed-out")
}
