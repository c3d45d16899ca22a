package digests

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAViewerChoosesADigestWithoutScript(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	viewer := support.JoinTeam(t, s.App, s.pat, s.User("sam@example.com"), "viewer")
	session := support.SignInTo(s.App, viewer)
	first := session.Open(digestPage).Expect(http.StatusOK).HTML()
	require.Equal(t, "off", support.InputValue(first, "#digest [checked]"))
	require.Contains(t, support.Shown(first, "#delivery")[0], "It would go to sam@example.com.")
	require.Contains(t, support.LandOn(session, support.SendForm(t, session, first, "#digest", choose("off"))).Text(), "Nothing was changed.")
	require.Contains(t, support.SendForm(t, session, first, "#digest", choose("daily")).Expect(http.StatusUnprocessableEntity).Body,
		"Choose off, weekly or monthly.")

	page := support.LandOn(session, support.SendForm(t, session, first, "#digest", choose("weekly")))
	require.Contains(t, page.Find("#toasts").Text(), "Your digest is now weekly.")
	require.Contains(t, support.Shown(page, "#delivery")[0], "goes to sam@example.com on Monday 10 March 2031, 08:00 UTC.")

	// The first page is now a second tab that has not seen the change.
	page = support.LandOn(session, support.SendForm(t, session, first, "#digest", choose("weekly")))
	require.Contains(t, page.Find("#toasts").Text(), "Nothing was changed.")
	again := support.ConflictIn(t, support.SendForm(t, session, first, "#digest", choose("monthly")), "weekly", "monthly")
	page = support.LandOn(session, support.SendForm(t, session, again, "#digest", choose("monthly")))

	session.Submit("/app/workspaces", url.Values{"name": {"Drafts"}}).Expect(http.StatusSeeOther)
	require.Contains(t, support.SendForm(t, session, page, "#digest", choose("weekly")).Expect(http.StatusConflict).Body, "another workspace")
	require.Equal(t, "off", support.InputValue(session.Open(digestPage).HTML(), "#digest [checked]"))
	require.Equal(t, []string{"monthly", "off"}, []string{digestOf(viewer).Frequency, digestOf(s.pat).Frequency})
}

func TestThePageSaysWhyNoDigestCanBeSent(t *testing.T) {
	t.Parallel()
	requireExplained := func(session *harness.Session, status int, why string) {
		t.Helper()
		page := session.Open(digestPage).Expect(http.StatusOK).HTML()
		require.Zero(t, page.Find("#digest").Length())
		require.Contains(t, page.Find("main").Text(), why)
		session.Submit(digestPage, choose("weekly")).Expect(status)
	}
	plain, pat, session := support.OpenDashboard(t)
	requireExplained(session, http.StatusConflict, "sends no e-mail")
	require.Contains(t, support.SetDigest(pat, "weekly").ExpectProblem(http.StatusConflict, "conflict"), "sends no e-mail")
	subscribe("off", pat)

	provider := fakes.NewOIDC(t, fakes.Google)
	provider.SignInAs(fakes.Person{Subject: "1", Email: "typed@example.com"})
	s := startSite(t, wednesday, provider.Flags()...)
	s.Clock.Freeze(plain.Clock.Now()) // The provider's tokens follow the real time.
	requireExplained(support.NewProviderSite(t, s.App, provider).OpenSettings(), http.StatusConflict, "no confirmed address")

	console := s.SignIn(s.Admin("root@example.com"))
	console.Submit(fmt.Sprintf("/admin/workspaces/%d/look", s.pat.Actor.WorkspaceID), nil).Expect(http.StatusSeeOther)
	requireExplained(console, http.StatusForbidden, "Only a member")
	require.Zero(t, support.CountRows(t, plain, "digests")+support.CountRows(t, s.App, "digests"))
}

func TestTheAPIRefusesABadFrequencyAndAReadOnlyKey(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	subscribe("monthly", s.pat)
	for _, frequency := range []string{"", "daily", "Weekly"} {
		support.SetDigest(s.pat, frequency).Expect(http.StatusUnprocessableEntity)
	}
	key, err := s.Server.Keys.Create(t.Context(), s.pat.Actor, "reports", auth.ReadOnly)
	require.NoError(t, err)
	reader := (&harness.User{Key: key}).On(s.Client)
	support.SetDigest(reader, "off").ExpectProblem(http.StatusForbidden, "forbidden")
	require.Equal(t, apiDigest{"monthly", s.pat.Email, "UTC", "2031-04-01T08:00:00Z"}, digestOf(reader))
}

func TestAxeFindsNoViolationFromSubscribingToUnsubscribing(t *testing.T) {
	t.Parallel()
	axe, s := harness.NeedAxe(t), startSite(t, wednesday)
	browser := support.SignInBrowser(t, s.App, s.pat)
	browser.Open(s.URL + digestPage)
	browser.Click("[value=weekly]")
	browser.Click("#save-digest")
	browser.Await(`document.querySelector("#delivery").textContent.includes("Monday 10 March 2031, 08:00 IST")`, "true")
	require.Empty(t, browser.Audit(axe))

	s.deliverAt("2031-03-10 02:30:00") // The browser is in India, and no zone is chosen in Settings.
	letter := s.onlyDigestTo(s.pat)
	s.SignIn(s.pat).Submit("/app/workspaces", url.Values{"name": {"Drafts"}}).Expect(http.StatusSeeOther)
	elsewhere := support.SignInBrowser(t, s.App, s.pat)
	elsewhere.Open(harness.LinkIn(letter.Body))
	elsewhere.AwaitCount("#switch", 1)
	require.Empty(t, elsewhere.Audit(axe))

	browser.Open(unsubscribeURL(letter))
	require.Empty(t, browser.Audit(axe))
	browser.Follow("#unsubscribe button")
	browser.AwaitText("h1", "This digest is off")
	require.Empty(t, browser.Audit(axe))
	require.Equal(t, "off", digestOf(s.pat).Frequency)
}
