package teams

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnInvitationIsSpentOnceAndOnlyByAPost(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	link := support.Invite(owner, "editor").URL
	require.Contains(t, app.Get(link).Expect(http.StatusSeeOther).Location, path.Base(link))
	app.SignIn(owner).Submit(link, nil).Expect(http.StatusSeeOther)

	guests := make([]*harness.Session, 6)
	for i := range guests {
		guests[i] = app.SignIn(app.User(fmt.Sprintf("guest%d@example.com", i)))
		require.Contains(t, guests[i].Open(link).Expect(http.StatusOK).Body, "Accept the invitation")
	}
	guests[0].Submit(link, url.Values{"_csrf": {"wrong"}}).Expect(http.StatusForbidden)
	answers := harness.AtOnce(len(guests), func(i int) *harness.Response { return guests[i].Submit(link, nil) })
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusGone: 5}, support.CountStatuses(answers))
	require.Len(t, support.RolesIn(owner), 2)
	require.Equal(t, "owner", support.RolesIn(owner)[owner.Email])
	require.Contains(t, support.InboxOf(owner).Items[0].Title, "joined")
	require.NotContains(t, app.Log.String(), path.Base(link))
}

func TestAnInvitationExpiresOrIsRevoked(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	guest := app.SignIn(app.User("guest@example.com"))
	revoked, old := support.Invite(owner, "viewer"), support.Invite(owner, "viewer")
	owner.Do(http.MethodDelete, fmt.Sprint("/v1/invitations/", revoked.ID), nil).Expect(http.StatusNoContent)
	guest.Submit(revoked.URL, nil).Expect(http.StatusGone)

	asked, dashboard := support.Invite(owner, "viewer"), app.SignIn(owner)
	path := fmt.Sprintf("/app/members/invitations/%v/revoke", asked.ID)
	require.Contains(t, dashboard.Submit(path, nil).Expect(http.StatusOK).Body, "Revoke this invitation?")
	guest.Open(asked.URL).Expect(http.StatusOK)
	dashboard.Submit(path, url.Values{"confirmed": {"yes"}}).Expect(http.StatusSeeOther)
	guest.Open(asked.URL).Expect(http.StatusGone)

	app.Clock.Advance(7*support.OneDay - time.Minute)
	guest.Open(old.URL).Expect(http.StatusOK)
	app.Clock.Advance(time.Minute)
	guest.Submit(old.URL, nil).Expect(http.StatusGone)
	require.JSONEq(t, `{"items":[]}`, owner.Get("/v1/invitations").Body)
	require.NoError(t, app.Server.Workspaces.DeleteExpired(t.Context()))
	require.Zero(t, support.CountRows(t, app, "invitations"))
}

func TestTheMemberLimitIsExact(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	viewer := harness.Fields{"role": "viewer"}
	free := app.User("free@example.com")
	require.Contains(t, support.AskToInvite(free, viewer).ExpectProblem(http.StatusForbidden, "quota-exceeded"), "1 person")
	require.Zero(t, app.SignIn(free).Open("/app/links").HTML().Find(`.nav a[href="/app/members"]`).Length())

	app.MustRun("tier", "set", "premium", "--members=7")
	var links []string
	for _, answer := range harness.AtOnce(12, func(int) *harness.Response { return support.AskToInvite(owner, viewer) }) {
		if answer.Status != http.StatusForbidden {
			var made support.Invitation
			answer.Expect(http.StatusCreated).Decode(&made)
			links = append(links, made.URL)
		}
	}
	require.Len(t, links, 6)

	app.MustRun("tier", "set", "premium", "--members=3")
	guests := make([]*harness.Session, len(links))
	for i := range guests {
		guests[i] = app.SignIn(app.User(fmt.Sprintf("guest%d@example.com", i)))
	}
	answers := harness.AtOnce(len(guests), func(i int) *harness.Response { return guests[i].Submit(links[i], nil) })
	require.Equal(t, map[int]int{http.StatusSeeOther: 2, http.StatusForbidden: 4}, support.CountStatuses(answers))
	require.Equal(t, 4, support.CountRows(t, app, "invitations"), "a refused invitation is not spent")
}

func TestAnInvitationIsMailedAndOutlivesAFailureToMailIt(t *testing.T) {
	t.Parallel()
	smtp := fakes.NewSMTP(t)
	app, owner := support.StartPremium(t, "--smtp-url="+smtp.URL, "--mail-from=terse@example.com")
	var first, second support.Invitation
	support.AskToInvite(owner, harness.Fields{"email": "kim@example.com", "role": "editor"}).Expect(http.StatusCreated).Decode(&first)
	require.True(t, first.Mailed)
	require.Equal(t, "kim@example.com", smtp.Letters()[0].To)
	require.Contains(t, smtp.Letters()[0].Body, app.URL+"/app/invitations/")

	smtp.Answer("Kim@example.com", "550 No such user")
	support.AskToInvite(owner, harness.Fields{"email": "Kim@example.com", "role": "viewer"}).Expect(http.StatusCreated).Decode(&second)
	require.False(t, second.Mailed)
	guest := app.SignIn(app.User("kim@example.com"))
	guest.Submit(first.URL, nil).Expect(http.StatusGone)
	guest.Submit(harness.LinkIn(smtp.Letters()[0].Body), nil).Expect(http.StatusGone)
	guest.Submit(second.URL, nil).Expect(http.StatusSeeOther)

	session := app.SignIn(owner)
	for typed, status := range map[string]int{"KIM@example.com": http.StatusConflict, "kim at example": http.StatusUnprocessableEntity} {
		page := session.Submit("/app/members/invitations", url.Values{"email": {typed}, "role": {"viewer"}}).Expect(status).HTML()
		require.Equal(t, typed, page.Find("#email[aria-invalid]").AttrOr("value", ""))
	}
	session.Submit("/app/members/invitations", url.Values{"role": {"owner"}}).Expect(http.StatusUnprocessableEntity)
}

func TestInvitationsAreRateLimited(t *testing.T) {
	t.Parallel()
	owner := support.StartLimited(t).Premium("pat@example.com")
	again := harness.Fields{"email": "kim@example.com", "role": "viewer"}
	for range 50 {
		support.AskToInvite(owner, again).Expect(http.StatusCreated)
	}
	support.AskToInvite(owner, again).ExpectProblem(http.StatusTooManyRequests, "rate-limited")
}

func TestBrowserGoesFromAnInvitationToASharedLink(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := support.StartProviderSite(t, fakes.Google)
	owner := site.Premium("owner@example.com")
	owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": "Launch"}).Expect(http.StatusNoContent)
	signIn, err := site.Server.LoginLinks.Issue(t.Context(), access.Operator, owner.Actor.UserID)
	require.NoError(t, err)
	browser.Open(signIn)
	browser.Follow("form button")
	browser.Follow(`.nav a[href="/app/members"]`)
	browser.Click("#send-invitation")
	browser.AwaitCount("#secret", 1)
	link := browser.Evaluate(`document.querySelector("#secret").innerText`)
	browser.Follow(`form[action="/auth/logout"] button:not([type="button"])`)

	browser.Open(link)
	browser.Follow(`a[href*="/auth/google"]`)
	browser.AwaitText("h1", "Join Launch")
	browser.Follow("#join button")
	browser.AwaitText(".workspace strong", "Launch")
	browser.Click("#long_url")
	browser.Press(support.SomePage + "\r")
	browser.AwaitCount(".link-row", 1)
	site.Visit(owner.List("").Items[0].Code).ExpectRedirect(support.SomePage)
	require.Equal(t, 1, owner.Me().URLCount)

	browser.Click(".workspace")
	browser.Follow(`#workspaces [aria-current="false"]`)
	browser.Await(`document.querySelector(".workspace strong").innerText.endsWith("’s workspace")`, "true")
	browser.AwaitCount(".link-row", 0)
}
