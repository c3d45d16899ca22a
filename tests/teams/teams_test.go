package teams

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestWorkspacesKeepTheirLinksApartAndShareAQuota(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	first, session := user.Shorten(support.SomePage), app.SignIn(user)
	for _, bad := range []string{" ", strings.Repeat("n", 61), "a\x00b"} {
		session.Submit("/app/workspaces", url.Values{"name": {bad}}).Expect(http.StatusUnprocessableEntity)
	}
	session.Submit("/app/workspaces", url.Values{"name": {"Shop"}}).Expect(http.StatusSeeOther)
	session.Submit("/app/workspace/name", url.Values{"name": {"<b>Shop</b>"}}).Expect(http.StatusSeeOther)
	require.Equal(t, "<b>Shop</b>", support.WorkspaceOf(session))
	session.Submit("/app/links", url.Values{"long_url": {support.SomePage}})
	require.Len(t, user.List("").Items, 1)
	require.Equal(t, 2, user.Me().URLCount)

	elsewhere := session.Open(fmt.Sprint("/app/links/", first.ID)).Expect(http.StatusNotFound).HTML().Find("form")
	opened := session.Submit(elsewhere.AttrOr("action", ""), url.Values{"link": {elsewhere.Find("[name=link]").AttrOr("value", "")}})
	require.Contains(t, session.Follow(opened).Expect(http.StatusOK).HTML().Find("h1").Text(), first.Code)

	answers := harness.AtOnce(22, func(int) *harness.Response { return session.Submit("/app/workspaces", url.Values{"name": {"More"}}) })
	require.Equal(t, map[int]int{http.StatusSeeOther: 18, http.StatusForbidden: 4}, support.CountStatuses(answers))
}

func TestRemovalAndLeavingEndAccessAndKeepLinks(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	crew.Owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": "Launch"}).Expect(http.StatusNoContent)
	link := crew.Editor.Shorten(support.SomePage)
	editing, viewing := support.SignInTo(app, crew.Editor), support.SignInTo(app, crew.Viewer)
	require.Equal(t, "Launch", support.WorkspaceOf(editing))
	require.Contains(t, crew.Editor.Get("/v1/me").Body, fmt.Sprintf(`"workspace":{"id":%d,"name":"Launch"},"role":"editor"`, crew.ID))

	crew.Owner.Do(http.MethodPatch, support.MemberPath(crew.Editor), harness.Fields{"role": "viewer"}).Expect(http.StatusOK)
	crew.Editor.Delete(link.Code).ExpectProblem(http.StatusForbidden, "forbidden")

	leave, confirmed := fmt.Sprintf("/app/workspaces/%d/leave", crew.ID), url.Values{"confirmed": {"yes"}}
	crew.Owner.Do(http.MethodDelete, support.MemberPath(crew.Editor), nil).Expect(http.StatusNoContent)
	viewing.Submit(leave, confirmed).Expect(http.StatusSeeOther)
	for user, session := range map[*harness.User]*harness.Session{crew.Editor: editing, crew.Viewer: viewing} {
		user.Get("/v1/me").ExpectProblem(http.StatusUnauthorized, "unauthorized")
		require.Equal(t, string(user.Actor.Role)+"’s workspace", support.WorkspaceOf(session))
		session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", crew.ID), nil).Expect(http.StatusNotFound)
	}
	require.Equal(t, 3, support.CountRows(t, app, "api_keys"), "their keys for their own workspaces stay")
	app.Visit(crew.Owner.Link(link.Code).Code).ExpectRedirect(support.SomePage)

	support.JoinTeam(t, app, crew.Owner, crew.Editor, "editor")
	crew.Editor.Get("/v1/me").Expect(http.StatusUnauthorized)
	app.SignIn(crew.Owner).Submit(leave, confirmed).Expect(http.StatusConflict)
	crew.Owner.Do(http.MethodDelete, support.MemberPath(crew.Owner), nil).ExpectProblem(http.StatusConflict, "conflict")
}

func TestOwnershipPassesToTheNewOwnersQuotaAndLifetime(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	support.ShortenUntil(crew.Owner, app.Clock.Now().Add(time.Hour))
	links := support.ShortenMany(crew.Owner, 11)
	app.Clock.Advance(2 * time.Hour)
	other := app.Another()
	other.Visit(links[1].Code).Expect(http.StatusFound)

	require.Contains(t, support.PassOwnership(crew.Owner, crew.Editor).ExpectProblem(http.StatusForbidden, "quota-exceeded"), "11 live links")
	crew.Owner.Delete(links[0].Code).Expect(http.StatusNoContent)
	_, err := app.Server.Accounts.Set(t.Context(), access.Operator, crew.Viewer.Email, accounts.Changes{Suspended: new(true), Reason: "Spam"})
	require.NoError(t, err)
	support.PassOwnership(crew.Owner, crew.Viewer).ExpectProblem(http.StatusConflict, "conflict")
	support.PassOwnership(crew.Owner, crew.Editor).Expect(http.StatusNoContent)

	require.Equal(t, map[string]string{crew.Owner.Email: "editor", crew.Editor.Email: "owner", crew.Viewer.Email: "viewer"},
		support.RolesIn(crew.Owner))
	require.Equal(t, harness.Me{Email: crew.Owner.Email, Tier: "free", URLCount: 10, URLLimit: 10}, crew.Owner.Me())
	require.WithinDuration(t, app.Clock.Now().Add(30*support.OneDay), *crew.Owner.Link(links[1].Code).ExpiresAt, 0)
	require.Contains(t, app.SignIn(crew.Owner).Open("/app/links").HTML().Find("#quota").Text(),
		"0 of 10,000", "in a new workspace of their own")
	app.MustRun("doctor")

	// The other node's cached answer must now belong to the new owner.
	_, err = app.Server.Accounts.Set(t.Context(), access.Operator, crew.Editor.Email, accounts.Changes{Suspended: new(true), Reason: "Spam"})
	require.NoError(t, err)
	harness.Eventually(t, http.StatusForbidden, func() int { return other.Visit(links[1].Code).Status })
}

func TestCountsStayExactWhileOwnershipPassesBackAndForth(t *testing.T) {
	t.Parallel()
	app, first := support.StartPremium(t)
	second := app.Premium("second@example.com")
	pair := []*harness.User{first, support.JoinTeam(t, app, first, second, "editor")}
	opposite := []*harness.User{second, support.JoinTeam(t, app, second, first, "editor")}
	for round := range 15 {
		doomed := first.Shorten(support.NumberedPage(round))
		answers := harness.AtOnce(9, func(i int) *harness.Response {
			switch i {
			case 0:
				return support.PassOwnership(pair[round%2], pair[1-round%2])
			case 1:
				return support.PassOwnership(opposite[round%2], opposite[1-round%2])
			case 2:
				return first.Delete(doomed.Code)
			}
			return []*harness.User{first, second}[i%2].Create(harness.Fields{"long_url": support.SomePage, "title": "Racing"})
		})
		require.Equal(t, map[int]int{http.StatusNoContent: 3, http.StatusCreated: 6}, support.CountStatuses(answers))
		require.Equal(t, []int{3 * (round + 1), 3 * (round + 1)}, []int{first.Me().URLCount, second.Me().URLCount})
	}
	app.MustRun("doctor")
}

func TestTeamsSurviveABackup(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	link, file := support.Invite(crew.Owner, "editor").URL, filepath.Join(t.TempDir(), "saved.db")
	app.MustRun("backup", file)
	elsewhere := harness.Install(t)
	elsewhere.MustRun("restore", file)
	restored := elsewhere.Start()
	require.Equal(t, support.RolesIn(crew.Viewer), support.RolesIn(crew.Viewer.On(restored.Client)))
	restored.SignIn(restored.User("guest@example.com")).Submit(strings.TrimPrefix(link, app.URL), nil).Expect(http.StatusSeeOther)
	elsewhere.MustRun("doctor")
}

func TestAFormLeftOpenInAnotherWorkspaceIsRefused(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	session := app.SignIn(team.Editor)
	submitFrom := func(page *harness.Response) *harness.Response {
		workspace := page.HTML().Find(`input[name="_workspace"]`).AttrOr("value", "")
		return session.Submit("/app/links", url.Values{"long_url": {support.SomePage}, "_workspace": {workspace}})
	}
	session.Submit("/app/workspaces", url.Values{"name": {"Drafts"}}).Expect(http.StatusSeeOther)
	stale := session.Open("/app/links")
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.ID), nil).Expect(http.StatusSeeOther)
	require.Contains(t, submitFrom(stale).Expect(http.StatusConflict).Body, "another workspace")
	require.Zero(t, support.CountRows(t, app, "links"))
	submitFrom(session.Open("/app/links")).Expect(http.StatusSeeOther)
	require.Equal(t, 1, support.CountRows(t, app, "links"))
}

func TestASuspendedOwnersWorkspaceTakesNoNewLinks(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	support.SuspendUser(app.Admin("root@example.com"), team.Owner).Expect(http.StatusOK)
	refusal := team.Editor.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusForbidden)
	require.Contains(t, refusal.Body, "owner is suspended")
}

func TestPassingOwnershipEndsOpenInvitations(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	kept := support.Invite(team.Owner, "editor")
	support.PassOwnership(team.Owner, team.Editor).Expect(http.StatusNoContent)
	app.SignIn(app.User("guest@example.com")).Submit(kept.URL, nil).Expect(http.StatusGone)
}
