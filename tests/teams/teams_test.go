package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/accounts"
	"terse/tests/harness"
)

func TestWorkspacesKeepTheirLinksApartAndShareAQuota(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	first, session := user.Shorten(somePage), app.SignIn(user)
	for _, bad := range []string{" ", strings.Repeat("n", 61), "a\x00b"} {
		session.Submit("/app/workspaces", url.Values{"name": {bad}}).Expect(http.StatusUnprocessableEntity)
	}
	session.Submit("/app/workspaces", url.Values{"name": {"Shop"}}).Expect(http.StatusSeeOther)
	session.Submit("/app/workspace/name", url.Values{"name": {"<b>Shop</b>"}}).Expect(http.StatusSeeOther)
	require.Equal(t, "<b>Shop</b>", currentWorkspace(session))
	require.Equal(t, "Personal", currentWorkspace(app.SignIn(user)))
	session.Submit("/app/links", url.Values{"long_url": {somePage}})
	require.Len(t, user.List("").Items, 1)
	require.Equal(t, 2, user.Me().URLCount)

	elsewhere := session.Open(fmt.Sprint("/app/links/", first.ID)).Expect(http.StatusNotFound).HTML().Find("form")
	opened := session.Submit(elsewhere.AttrOr("action", ""), url.Values{"link": {elsewhere.Find("[name=link]").AttrOr("value", "")}})
	require.Contains(t, session.Follow(opened).Expect(http.StatusOK).HTML().Find("h1").Text(), first.Code)

	answers := harness.AtOnce(22, func(int) *harness.Response { return session.Submit("/app/workspaces", url.Values{"name": {"More"}}) })
	require.Equal(t, map[int]int{http.StatusSeeOther: 18, http.StatusForbidden: 4}, countStatuses(answers))
}

func TestRemovalAndLeavingEndAccessAndKeepLinks(t *testing.T) {
	t.Parallel()
	app, crew := startTeam(t)
	crew.owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": "Launch"}).Expect(http.StatusNoContent)
	link := crew.editor.Shorten(somePage)
	editing, viewing := signInTo(app, crew.editor), signInTo(app, crew.viewer)
	require.Equal(t, "Launch", currentWorkspace(editing))
	require.Contains(t, crew.editor.Get("/v1/me").Body, fmt.Sprintf(`"workspace":{"id":%d,"name":"Launch"},"role":"editor"`, crew.id))

	crew.owner.Do(http.MethodPatch, memberPath(crew.editor), harness.Fields{"role": "viewer"}).Expect(http.StatusOK)
	crew.editor.Delete(link.Code).ExpectProblem(http.StatusForbidden, "forbidden")

	leave, confirmed := fmt.Sprintf("/app/workspaces/%d/leave", crew.id), url.Values{"confirmed": {"yes"}}
	crew.owner.Do(http.MethodDelete, memberPath(crew.editor), nil).Expect(http.StatusNoContent)
	viewing.Submit(leave, confirmed).Expect(http.StatusSeeOther)
	for user, session := range map[*harness.User]*harness.Session{crew.editor: editing, crew.viewer: viewing} {
		user.Get("/v1/me").ExpectProblem(http.StatusUnauthorized, "unauthorized")
		require.Equal(t, "Personal", currentWorkspace(session))
		session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", crew.id), nil).Expect(http.StatusNotFound)
	}
	require.Equal(t, 3, countRows(t, app, "api_keys"), "their keys for their own workspaces stay")
	app.Visit(crew.owner.Link(link.Code).Code).ExpectRedirect(somePage)

	joinTeam(t, app, crew.owner, crew.editor, "editor")
	crew.editor.Get("/v1/me").Expect(http.StatusUnauthorized)
	app.SignIn(crew.owner).Submit(leave, confirmed).Expect(http.StatusConflict)
	crew.owner.Do(http.MethodDelete, memberPath(crew.owner), nil).ExpectProblem(http.StatusConflict, "conflict")
}

func TestOwnershipPassesToTheNewOwnersQuotaAndLifetime(t *testing.T) {
	t.Parallel()
	app, crew := startTeam(t)
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	shortenUntil(crew.owner, app.Clock.Now().Add(time.Hour))
	links := shortenMany(crew.owner, 11)
	app.Clock.Advance(2 * time.Hour)
	other := app.Another()
	other.Visit(links[1].Code).Expect(http.StatusFound)

	require.Contains(t, passOwnership(crew.owner, crew.editor).ExpectProblem(http.StatusForbidden, "quota-exceeded"), "11 live links")
	crew.owner.Delete(links[0].Code).Expect(http.StatusNoContent)
	_, err := app.Server.Accounts.Set(t.Context(), crew.viewer.Email, accounts.Changes{Suspended: new(true), Reason: "Spam"})
	require.NoError(t, err)
	passOwnership(crew.owner, crew.viewer).ExpectProblem(http.StatusConflict, "conflict")
	passOwnership(crew.owner, crew.editor).Expect(http.StatusNoContent)

	require.Equal(t, map[string]string{crew.owner.Email: "editor", crew.editor.Email: "owner", crew.viewer.Email: "viewer"}, rolesIn(crew.owner))
	require.Equal(t, harness.Me{Email: crew.owner.Email, Tier: "free", URLCount: 10, URLLimit: 10}, crew.owner.Me())
	require.WithinDuration(t, app.Clock.Now().Add(30*oneDay), *crew.owner.Link(links[1].Code).ExpiresAt, 0)
	require.Contains(t, app.SignIn(crew.owner).Open("/app/links").HTML().Find("#quota").Text(), "0 of 10,000", "in a new workspace of their own")
	app.MustRun("doctor")

	// The other node's cached answer must now belong to the new owner.
	_, err = app.Server.Accounts.Set(t.Context(), crew.editor.Email, accounts.Changes{Suspended: new(true), Reason: "Spam"})
	require.NoError(t, err)
	harness.Eventually(t, http.StatusForbidden, func() int { return other.Visit(links[1].Code).Status })
}

func TestCountsStayExactWhileOwnershipPassesBackAndForth(t *testing.T) {
	t.Parallel()
	app, first := startPremium(t)
	second := app.Premium("second@example.com")
	pair := []*harness.User{first, joinTeam(t, app, first, second, "editor")}
	opposite := []*harness.User{second, joinTeam(t, app, second, first, "editor")}
	for round := range 15 {
		doomed := first.Shorten(numberedPage(round))
		answers := harness.AtOnce(9, func(i int) *harness.Response {
			switch i {
			case 0:
				return passOwnership(pair[round%2], pair[1-round%2])
			case 1:
				return passOwnership(opposite[round%2], opposite[1-round%2])
			case 2:
				return first.Delete(doomed.Code)
			}
			return []*harness.User{first, second}[i%2].Create(harness.Fields{"long_url": somePage, "title": "Racing"})
		})
		require.Equal(t, map[int]int{http.StatusNoContent: 3, http.StatusCreated: 6}, countStatuses(answers))
		require.Equal(t, []int{3 * (round + 1), 3 * (round + 1)}, []int{first.Me().URLCount, second.Me().URLCount})
	}
	app.MustRun("doctor")
}

func TestTeamsSurviveABackup(t *testing.T) {
	t.Parallel()
	app, crew := startTeam(t)
	link, file := invite(crew.owner, "editor").URL, filepath.Join(t.TempDir(), "saved.db")
	app.MustRun("backup", file)
	elsewhere := harness.Install(t)
	elsewhere.MustRun("restore", file)
	restored := elsewhere.Start()
	require.Equal(t, rolesIn(crew.viewer), rolesIn(crew.viewer.On(restored.Client)))
	restored.SignIn(restored.User("guest@example.com")).Submit(strings.TrimPrefix(link, app.URL), nil).Expect(http.StatusSeeOther)
	elsewhere.MustRun("doctor")
}

func TestAFormLeftOpenInAnotherWorkspaceIsRefused(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	session := app.SignIn(team.editor)
	submitFrom := func(page *harness.Response) *harness.Response {
		workspace := page.HTML().Find(`input[name="_workspace"]`).AttrOr("value", "")
		return session.Submit("/app/links", url.Values{"long_url": {somePage}, "_workspace": {workspace}})
	}
	stale := session.Open("/app/links")
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.id), nil).Expect(http.StatusSeeOther)
	require.Contains(t, submitFrom(stale).Expect(http.StatusConflict).Body, "another workspace")
	require.Zero(t, countRows(t, app, "links"))
	submitFrom(session.Open("/app/links")).Expect(http.StatusSeeOther)
	require.Equal(t, 1, countRows(t, app, "links"))
}

func TestASuspendedOwnersWorkspaceTakesNoNewLinks(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	suspendUser(app.Admin("root@example.com"), team.owner).Expect(http.StatusOK)
	refusal := team.editor.Create(harness.Fields{"long_url": somePage}).Expect(http.StatusForbidden)
	require.Contains(t, refusal.Body, "owner is suspended")
}

func TestPassingOwnershipEndsOpenInvitations(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	kept := invite(team.owner, "editor")
	passOwnership(team.owner, team.editor).Expect(http.StatusNoContent)
	app.SignIn(app.User("guest@example.com")).Submit(kept.URL, nil).Expect(http.StatusGone)
}
