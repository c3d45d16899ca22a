package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/harness"
	"terse/tests/support"
)

const keyRows = `tr:has(form[action*="/keys/"])`

func TestSettingsListsAndRevokesKeysOfEveryWorkspace(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	team.Owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": "<b>Acme</b>"}).Expect(http.StatusNoContent)
	session := app.SignIn(team.Editor)
	page := session.Open(support.SettingsPage).HTML()
	require.Equal(t, []string{"team", "tests"}, support.Shown(page, keyRows+" strong"))
	require.Contains(t, page.Find(keyRows).First().Text(), "In “<b>Acme</b>”, as editor")

	action, form := support.FormOn(t, page, keyRows+`:contains("Acme") form`, nil)
	support.SignInTo(app, team.Owner).Submit(action, url.Values{"confirmed": {"yes"}}).Expect(http.StatusNotFound)
	// Another tab switches workspace, which has no bearing on which key is meant.
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.ID), nil).Expect(http.StatusSeeOther)
	question := session.Submit(action, form).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"team · <b>Acme</b>"}, support.Shown(question, "#question li"))
	page = support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil)))
	require.Equal(t, []string{"tests"}, support.Shown(page, keyRows+" strong"))
	team.Editor.Get("/v1/me").Expect(http.StatusUnauthorized)
}

func TestSettingsSaysAllThatAKeyCanDoToday(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	session := support.SignInTo(app, team.Viewer)
	requireReach := func(edits, manages, administers bool) {
		t.Helper()
		page := session.Open(support.SettingsPage).HTML()
		for _, said := range []string{page.Find(keyRows).First().Text(), page.Find("#key-reach").Text()} {
			for words, claimed := range map[string]bool{"change links": edits, "manage members": manages, "every user": administers} {
				if claimed {
					require.Contains(t, said, words)
				} else {
					require.NotContains(t, said, words)
				}
			}
		}
		require.Equal(t, edits, team.Viewer.Create(harness.Fields{"long_url": support.SomePage}).Status != http.StatusForbidden)
		require.Equal(t, manages, team.Viewer.Get("/v1/invitations").Status == http.StatusOK)
		require.Equal(t, administers, team.Viewer.Get("/v1/admin/users").Status == http.StatusOK)
	}
	requireReach(false, false, false)
	team.Owner.Do(http.MethodPatch, support.MemberPath(team.Viewer), harness.Fields{"role": "editor"}).Expect(http.StatusOK)
	requireReach(true, false, false)
	_, err := app.Server.Accounts.Set(t.Context(), access.Operator, team.Viewer.Email,
		accounts.Changes{Admin: new(true), Tier: new("premium")})
	require.NoError(t, err)
	requireReach(true, false, true)
	require.Less(t, support.PassOwnership(team.Owner, team.Viewer).Status, http.StatusMultipleChoices)
	requireReach(true, true, true)

	reading := session.Submit(support.SettingsPage+"/keys",
		url.Values{"name": {"reports"}, "access": {"read"}}).HTML().Find(keyRows).First().Text()
	require.Contains(t, reading, "every user")
	require.NotContains(t, reading, "change links")
}

func TestASuspendedOwnersInvitationWaitsForTheirReturn(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	invitation, guest := support.Invite(owner, "editor").URL, app.SignIn(app.User("guest@example.com"))
	for _, step := range []struct {
		change accounts.Changes
		status int
	}{
		{accounts.Changes{Suspended: new(true), Reason: "Spam"}, http.StatusGone},
		{accounts.Changes{Suspended: new(false)}, http.StatusSeeOther},
	} {
		_, err := app.Server.Accounts.Set(t.Context(), access.Operator, owner.Email, step.change)
		require.NoError(t, err)
		guest.Submit(invitation, nil).Expect(step.status)
	}
}

func TestARemovedMemberCannotReturnByAnInvitationToTheirAddress(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	guest := app.User("guest@example.com")
	var spare support.Invitation
	support.AskToInvite(owner, harness.Fields{"email": "Guest@example.com", "role": "editor"}).Expect(http.StatusCreated).Decode(&spare)
	forAnother := support.Invite(owner, "viewer")
	support.JoinTeam(t, app, owner, guest, "viewer")
	owner.Do(http.MethodDelete, support.MemberPath(guest), nil).Expect(http.StatusNoContent)

	app.SignIn(guest).Submit(spare.URL, nil).Expect(http.StatusGone)
	app.SignIn(app.User("other@example.com")).Submit(forAnother.URL, nil).Expect(http.StatusSeeOther)
}
