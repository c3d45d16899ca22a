package teams

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// company signs people up only by invitation.
type company struct {
	*harness.App
	root, owner *harness.User
	smtp        *fakes.SMTP
}

func startCompany(t *testing.T) company {
	t.Helper()
	smtp := fakes.NewSMTP(t)
	app, root, _ := support.StartConsole(t, support.MailFlags(smtp)...)
	support.SetSite(root, harness.Fields{"sign_up": "invite"})
	return company{app, root, app.Premium("owner@example.com"), smtp}
}

func (c company) invite(email string) (copied, mailed string) {
	var made support.Invitation
	support.AskToInvite(c.owner, harness.Fields{"email": email, "role": "editor"}).Expect(http.StatusCreated).Decode(&made)
	letters := c.smtp.Letters()
	return made.URL, harness.LinkIn(letters[len(letters)-1].Body)
}

func TestAMailedInvitationMakesAnAccountWithThatAddress(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	copied, mailed := c.invite("kim@example.com")
	require.Equal(t, "owner@example.com invites you to “owner’s workspace” on Terse", c.smtp.Letters()[0].Subject)
	require.NotEqual(t, copied, mailed)
	scanner, kim := c.NewSession(), c.NewSession()
	require.Equal(t, "Join owner’s workspace", support.LandOn(scanner, scanner.Get(mailed)).Find("h1").Text())

	action, form := support.FormOn(t, support.LandOn(kim, kim.Get(mailed)), "#join", url.Values{"name": {"Kim Lee"}})
	form.Set("address", "ceo@example.com")
	page := support.LandOn(kim, kim.Submit(action, form))
	require.Equal(t, "owner’s workspace", page.Find(".workspace strong").Text())
	require.Equal(t, []string{"Kim Lee’s workspace Owner", "owner’s workspace Editor · owner@example.com"},
		support.Shown(page, "#workspaces form button"))
	require.Contains(t, c.root.Get("/v1/admin/users/kim@example.com").Expect(http.StatusOK).Body, `"email_verified":true`)
	require.Equal(t, []string{"owner@example.com|add user by invitation|kim@example.com|"},
		support.AuditLines(c.root, "subject=kim@example.com"))
	for _, link := range []string{copied, mailed} {
		require.Contains(t, scanner.Follow(scanner.Get(link)).Expect(http.StatusGone).Body, "This invitation has been used")
	}
}

func TestACopiedInvitationClaimsNobodysAddress(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	support.SetSite(c.root, harness.Fields{"email_sign_in": true, "sign_up": "open"})
	for _, victim := range []string{"ceo@example.com", c.root.Email} {
		copied, _ := c.invite(victim)
		inviter := c.NewSession()
		support.LandOn(inviter, support.JoinAt(t, inviter, copied, nil))
		require.Contains(t, inviter.Open(support.SettingsPage).HTML().Find("#unvouched").Text(), victim)
		inviter.Get("/admin").Expect(http.StatusForbidden)
	}
	c.root.Get("/v1/admin/users/ceo@example.com").Expect(http.StatusNotFound)

	ceo := c.NewSession()
	support.AskForLink(ceo, "ceo@example.com")
	require.Contains(t, support.AwaitLetter(t, c.smtp, 3).Body, "this link makes one")
	support.PressButtonAt(ceo, harness.LinkIn(support.AwaitLetter(t, c.smtp, 3).Body)).Expect(http.StatusSeeOther)
	require.Equal(t, []string{"ceo’s workspace Owner"}, support.Shown(ceo.Open("/app/links").HTML(), "#workspaces form button"))
}

func TestAnInvitationIsNoWayIntoAnAccountThatExists(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	_, mailed := c.invite("ROOT@example.com")
	forwardedTo := c.NewSession()
	page := support.LandOn(forwardedTo, forwardedTo.Get(mailed))
	require.Zero(t, page.Find("#join").Length())
	forwardedTo.Follow(forwardedTo.Get(support.Invite(c.owner, "viewer").URL)) // That page has a form, and so a token.
	forwardedTo.Submit(mailed, url.Values{"name": {""}}).Expect(http.StatusConflict)
	require.False(t, support.IsSignedIn(t, forwardedTo.Client))
	c.SignIn(c.root).Submit(mailed, nil).Expect(http.StatusSeeOther)
	require.Equal(t, "editor", support.RolesIn(c.owner)[c.root.Email])
}

func TestConcurrentUsesOfAnInvitationMakeOneAccount(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	copied, mailed := c.invite("kim@example.com")
	before := support.CountRows(t, c.App, "users")
	session := &harness.Session{Client: c.WithHeader("Cookie", "_csrf=token"), CSRF: "token"}
	answers := harness.AtOnce(8, func(i int) *harness.Response {
		return session.Submit([]string{copied, mailed}[i%2], url.Values{"name": {fmt.Sprint("Kim ", i)}})
	})
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusGone: 7}, support.CountStatuses(answers))
	require.Equal(t, before+1, support.CountRows(t, c.App, "users"))
	c.MustRun("doctor")
}

func TestAnInvitationThatIsRefusedMakesNoAccountAndIsNotSpent(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	link, before := support.Invite(c.owner, "viewer").URL, support.CountRows(t, c.App, "users")
	for field, typed := range map[string]string{"address": "kim at example", "name": strings.Repeat("k", 81)} {
		form := url.Values{"address": {"kim@example.com"}}
		form.Set(field, typed)
		page := support.JoinAt(t, c.NewSession(), link, form).Expect(http.StatusUnprocessableEntity).HTML()
		require.Equal(t, typed, support.InputValue(page, "#"+field+"[aria-invalid]"))
	}
	good := url.Values{"address": {"kim@example.com"}, "name": {""}}
	support.PatchUser(c.root, c.owner, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
	require.Contains(t, support.JoinAt(t, c.NewSession(), link, good).Expect(http.StatusForbidden).Body, "as many people as its tier allows")
	support.PatchUser(c.root, c.owner, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)

	support.SetSite(c.root, harness.Fields{"invitation_sign_up": false})
	session := c.NewSession()
	require.Zero(t, support.LandOn(session, session.Get(link)).Find("#join").Length())
	session.Submit(link, good).Expect(http.StatusForbidden)
	require.Equal(t, before, support.CountRows(t, c.App, "users"))

	support.SetSite(c.root, harness.Fields{"invitation_sign_up": true})
	support.JoinAt(t, c.NewSession(), link, good).Expect(http.StatusSeeOther)
}

func TestPeopleComeBackToTheWorkspaceThatTheyLastUsed(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	require.Equal(t, "owner’s workspace", support.WorkspaceOf(app.SignIn(crew.Editor)))
	home, err := app.Server.Accounts.Home(t.Context(), crew.Editor.Actor.UserID)
	require.NoError(t, err)
	app.SignIn(crew.Editor).Submit(fmt.Sprintf("/app/workspaces/%d/switch", home.WorkspaceID), nil).Expect(http.StatusSeeOther)
	require.Equal(t, "editor’s workspace", support.WorkspaceOf(app.SignIn(crew.Editor)))

	crew.Owner.Do(http.MethodDelete, support.MemberPath(crew.Viewer), nil).Expect(http.StatusNoContent)
	require.Equal(t, "viewer’s workspace", support.WorkspaceOf(app.SignIn(crew.Viewer)))
}

func TestAnInvitationThatCannotBeAcceptedHidesNoOther(t *testing.T) {
	t.Parallel()
	c := startCompany(t)
	support.SetSite(c.root, harness.Fields{"email_sign_in": true})
	suspended, full := c.Premium("suspended@example.com"), c.Premium("full@example.com")
	for _, owner := range []*harness.User{c.owner, suspended, full} {
		support.AskToInvite(owner, harness.Fields{"email": "Kim@example.com", "role": "viewer"}).Expect(http.StatusCreated)
	}
	support.SuspendUser(c.root, suspended).Expect(http.StatusOK)
	support.PatchUser(c.root, full, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
	kim := c.NewSession()
	support.AskForLink(kim, "kim@example.com")
	support.PressButtonAt(kim, harness.LinkIn(support.AwaitLetter(t, c.smtp, 4).Body)).Expect(http.StatusSeeOther)
	require.Equal(t, "owner’s workspace", support.WorkspaceOf(kim))
}

func TestAWorkspaceNamedAfterItsOwnerIsRenamedWhenItChangesHands(t *testing.T) {
	t.Parallel()
	app, leaver := support.StartPremium(t)
	heir := support.JoinTeam(t, app, leaver, app.Premium("heir@example.com"), "editor")
	support.PassOwnership(leaver, heir).Expect(http.StatusNoContent)
	require.Equal(t, "heir’s workspace 2", support.WorkspaceOf(app.SignIn(heir)))
	support.RequireToldOnce(t, heir, "You now own “heir’s workspace 2”", "named after its former owner")
	support.AwaitDeletion(t, app, support.DeleteAccount(app.SignIn(leaver)).Location)
	require.NotContains(t, support.StoredText(t, app), "pat’s")
}
