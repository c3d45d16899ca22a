package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/harness"
)

// team is a premium user's workspace with two free users in it. Each has a key for it.
type team struct {
	id                    int64
	owner, editor, viewer *harness.User
}

type invitation struct {
	ID     int64
	URL    string
	Mailed bool
}

func startTeam(t *testing.T) (*harness.App, team) {
	t.Helper()
	app := harness.Start(t, "--no-rate-limits")
	return app, newTeam(t, app, "")
}

func newTeam(t *testing.T, app *harness.App, suffix string) team {
	t.Helper()
	owner := app.Premium("owner" + suffix + "@example.com")
	return team{
		id: owner.Actor.WorkspaceID, owner: owner,
		editor: joinTeam(t, app, owner, app.User("editor"+suffix+"@example.com"), "editor"),
		viewer: joinTeam(t, app, owner, app.User("viewer"+suffix+"@example.com"), "viewer"),
	}
}

func askToInvite(owner *harness.User, fields harness.Fields) *harness.Response {
	return owner.Do(http.MethodPost, "/v1/invitations", fields)
}

func invite(owner *harness.User, role string) (made invitation) {
	askToInvite(owner, harness.Fields{"role": role}).Expect(http.StatusCreated).Decode(&made)
	return made
}

// joinTeam returns the guest with a key for the owner's workspace.
func joinTeam(t *testing.T, app *harness.App, owner, guest *harness.User, role string) *harness.User {
	t.Helper()
	app.SignIn(guest).Submit(invite(owner, role).URL, nil).Expect(http.StatusSeeOther)
	actor, err := app.Server.Accounts.Actor(t.Context(), guest.Actor.UserID, owner.Actor.WorkspaceID)
	require.NoError(t, err)
	key, err := app.Server.Keys.Create(t.Context(), actor, "team", auth.ReadWrite)
	require.NoError(t, err)
	return (&harness.User{Email: guest.Email, Key: key, Actor: actor}).On(app.Client)
}

// signInTo opens a session in the workspace of the user's key.
func signInTo(app *harness.App, user *harness.User) *harness.Session {
	session := app.SignIn(user)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", user.Actor.WorkspaceID), nil).Expect(http.StatusSeeOther)
	return session
}

func currentWorkspace(session *harness.Session) string {
	return session.Open("/app/links").Expect(http.StatusOK).HTML().Find(".workspace strong").Text()
}

func memberPath(user *harness.User) string { return fmt.Sprint("/v1/members/", user.Actor.UserID) }

func passOwnership(from, to *harness.User) *harness.Response {
	return from.Do(http.MethodPost, memberPath(to)+"/ownership", nil)
}

func rolesIn(user *harness.User) map[string]string {
	var list struct {
		Items []struct{ Email, Role string }
	}
	user.Get("/v1/members").Expect(http.StatusOK).Decode(&list)
	roles := map[string]string{}
	for _, member := range list.Items {
		roles[member.Email] = member.Role
	}
	return roles
}
