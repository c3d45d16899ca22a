package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/accounts"
	"terse/tests/harness"
)

const keyRows = `tr:has(form[action*="/keys/"])`

func TestSettingsListsAndRevokesKeysOfEveryWorkspace(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	team.owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": "<b>Acme</b>"}).Expect(http.StatusNoContent)
	session := app.SignIn(team.editor)
	page := session.Open(settingsPage).HTML()
	require.Equal(t, []string{"team", "tests"}, shown(page, keyRows+" strong"))
	require.Contains(t, page.Find(keyRows).First().Text(), "In “<b>Acme</b>”, as editor")

	action, form := formOn(t, page, keyRows+`:contains("Acme") form`, nil)
	signInTo(app, team.owner).Submit(action, url.Values{"confirmed": {"yes"}}).Expect(http.StatusNotFound)
	// Another tab switches workspace, which has no bearing on which key is meant.
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", team.id), nil).Expect(http.StatusSeeOther)
	question := session.Submit(action, form).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"team · <b>Acme</b>"}, shown(question, "#question li"))
	page = landOn(session, session.Submit(formOn(t, question, "#question", nil)))
	require.Equal(t, []string{"tests"}, shown(page, keyRows+" strong"))
	team.editor.Get("/v1/me").Expect(http.StatusUnauthorized)
}

func TestSettingsSaysAllThatAKeyCanDoToday(t *testing.T) {
	t.Parallel()
	app, team := startTeam(t)
	session := signInTo(app, team.viewer)
	requireReach := func(edits, manages, administers bool) {
		t.Helper()
		page := session.Open(settingsPage).HTML()
		for _, said := range []string{page.Find(keyRows).First().Text(), page.Find("#key-reach").Text()} {
			for words, claimed := range map[string]bool{"change links": edits, "manage members": manages, "every user": administers} {
				if claimed {
					require.Contains(t, said, words)
				} else {
					require.NotContains(t, said, words)
				}
			}
		}
		require.Equal(t, edits, team.viewer.Create(harness.Fields{"long_url": somePage}).Status != http.StatusForbidden)
		require.Equal(t, manages, team.viewer.Get("/v1/invitations").Status == http.StatusOK)
		require.Equal(t, administers, team.viewer.Get("/v1/admin/users").Status == http.StatusOK)
	}
	requireReach(false, false, false)
	team.owner.Do(http.MethodPatch, memberPath(team.viewer), harness.Fields{"role": "editor"}).Expect(http.StatusOK)
	requireReach(true, false, false)
	_, err := app.Server.Accounts.Set(t.Context(), team.viewer.Email, accounts.Changes{Admin: new(true), Tier: new("premium")})
	require.NoError(t, err)
	requireReach(true, false, true)
	require.Less(t, passOwnership(team.owner, team.viewer).Status, http.StatusMultipleChoices)
	requireReach(true, true, true)

	reading := session.Submit(settingsPage+"/keys", url.Values{"name": {"reports"}, "access": {"read"}}).HTML().Find(keyRows).First().Text()
	require.Contains(t, reading, "every user")
	require.NotContains(t, reading, "change links")
}

func TestASuspendedOwnersInvitationWaitsForTheirReturn(t *testing.T) {
	t.Parallel()
	app, owner := startPremium(t)
	invitation, guest := invite(owner, "editor").URL, app.SignIn(app.User("guest@example.com"))
	for _, step := range []struct {
		change accounts.Changes
		status int
	}{
		{accounts.Changes{Suspended: new(true), Reason: "Spam"}, http.StatusGone},
		{accounts.Changes{Suspended: new(false)}, http.StatusSeeOther},
	} {
		_, err := app.Server.Accounts.Set(t.Context(), owner.Email, step.change)
		require.NoError(t, err)
		guest.Submit(invitation, nil).Expect(step.status)
	}
}

func TestARemovedMemberCannotReturnByAnInvitationToTheirAddress(t *testing.T) {
	t.Parallel()
	app, owner := startPremium(t)
	guest := app.User("guest@example.com")
	var spare invitation
	askToInvite(owner, harness.Fields{"email": "Guest@example.com", "role": "editor"}).Expect(http.StatusCreated).Decode(&spare)
	forAnother := invite(owner, "viewer")
	joinTeam(t, app, owner, guest, "viewer")
	owner.Do(http.MethodDelete, memberPath(guest), nil).Expect(http.StatusNoContent)

	app.SignIn(guest).Submit(spare.URL, nil).Expect(http.StatusGone)
	app.SignIn(app.User("other@example.com")).Submit(forAnother.URL, nil).Expect(http.StatusSeeOther)
}
