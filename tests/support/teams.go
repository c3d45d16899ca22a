package support

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/harness"
)

// Team is a premium user's workspace with two free users in it. Each has a key for it.
type Team struct {
	ID                    int64
	Owner, Editor, Viewer *harness.User
}

// Invitation is an invitation as the API gives it.
type Invitation struct {
	ID     int64
	URL    string
	Mailed bool
}

// StartTeam starts a site with one Team.
func StartTeam(t *testing.T) (*harness.App, Team) {
	t.Helper()
	app := harness.Start(t, "--no-rate-limits")
	return app, NewTeam(t, app, "")
}

// NewTeam adds a Team whose addresses have this suffix before the @.
func NewTeam(t *testing.T, app *harness.App, suffix string) Team {
	t.Helper()
	owner := app.Premium("owner" + suffix + "@example.com")
	return Team{
		ID: owner.Actor.WorkspaceID, Owner: owner,
		Editor: JoinTeam(t, app, owner, app.User("editor"+suffix+"@example.com"), "editor"),
		Viewer: JoinTeam(t, app, owner, app.User("viewer"+suffix+"@example.com"), "viewer"),
	}
}

// AskToInvite tries to make an invitation.
func AskToInvite(owner *harness.User, fields harness.Fields) *harness.Response {
	return owner.Do(http.MethodPost, "/v1/invitations", fields)
}

// Invite makes an invitation to a role.
func Invite(owner *harness.User, role string) (made Invitation) {
	AskToInvite(owner, harness.Fields{"role": role}).Expect(http.StatusCreated).Decode(&made)
	return made
}

// JoinTeam returns the guest with a key for the owner's workspace.
func JoinTeam(t *testing.T, app *harness.App, owner, guest *harness.User, role string) *harness.User {
	t.Helper()
	app.SignIn(guest).Submit(Invite(owner, role).URL, nil).Expect(http.StatusSeeOther)
	actor, err := app.Server.Accounts.Actor(t.Context(), guest.Actor.UserID, owner.Actor.WorkspaceID)
	require.NoError(t, err)
	key, err := app.Server.Keys.Create(t.Context(), actor, "team", auth.ReadWrite)
	require.NoError(t, err)
	return (&harness.User{Email: guest.Email, Key: key, Actor: actor}).On(app.Client)
}

// SignInTo opens a session in the workspace of the user's key.
func SignInTo(app *harness.App, user *harness.User) *harness.Session {
	session := app.SignIn(user)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", user.Actor.WorkspaceID), nil).Expect(http.StatusSeeOther)
	return session
}

// MemberPath is a member's path in the API.
func MemberPath(user *harness.User) string { return fmt.Sprint("/v1/members/", user.Actor.UserID) }

// PassOwnership tries to hand a workspace to another member.
func PassOwnership(from, to *harness.User) *harness.Response {
	return from.Do(http.MethodPost, MemberPath(to)+"/ownership", nil)
}

// RolesIn gives the role of each member of the user's workspace, by address.
func RolesIn(user *harness.User) map[string]string {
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
