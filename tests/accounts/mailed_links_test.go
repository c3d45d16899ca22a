package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// mailSite has sign-in by e-mail turned on.
type mailSite struct {
	*harness.App
	root *harness.User
	smtp *fakes.SMTP
	t    *testing.T
}

func startMailSite(t *testing.T, flags ...string) mailSite {
	t.Helper()
	smtp := fakes.NewSMTP(t)
	app := harness.Start(t, append(support.MailFlags(smtp), flags...)...)
	root := app.Admin("root@example.com")
	support.SetSite(root, harness.Fields{"email_sign_in": true})
	return mailSite{app, root, smtp, t}
}

func (s mailSite) letterAfter(ask func()) fakes.Letter {
	s.t.Helper()
	before := len(s.smtp.Letters())
	ask()
	letter := support.AwaitLetter(s.t, s.smtp, before+1)
	harness.Eventually(s.t, 0, func() int { return support.CountRows(s.t, s.App, "mailed_links WHERE due_at IS NOT NULL") })
	return letter
}

func (s mailSite) linkFor(email string) string {
	s.t.Helper()
	return harness.LinkIn(s.letterAfter(func() { support.AskForLink(s.NewSession(), email).Expect(http.StatusOK) }).Body)
}

func TestAMailedLinkSurvivesAScannerAndLeadsOnFromAnotherDevice(t *testing.T) {
	t.Parallel()
	site := startMailSite(t)
	site.User("pat@example.com")
	long, _ := support.LongestBookmark()
	for _, wanted := range []string{"/app/analytics?range=7d", long} {
		laptop, phone := site.NewSession(), site.NewSession()
		login := support.LandOn(laptop, laptop.Get(wanted))
		letter := site.letterAfter(func() {
			laptop.Submit(support.FormOn(t, login, "#mail-link", url.Values{"email": {" PAT@example.com "}})).Expect(http.StatusOK)
		})
		link := harness.LinkIn(letter.Body)
		require.Equal(t, "Sign in to Terse", letter.Subject)
		require.NotContains(t, support.StoredText(t, site.App), path.Base(link))

		for range 3 {
			require.Contains(t, site.Get(link).Expect(http.StatusOK).Body, "PAT@example.com")
		}
		arrived, err := url.Parse(support.PressButtonAt(phone, link).Expect(http.StatusSeeOther).Location)
		require.NoError(t, err)
		want, _ := url.Parse(wanted)
		require.Equal(t, []any{want.Path, want.Query()}, []any{arrived.Path, arrived.Query()})
		require.Equal(t, "pat@example.com", support.AccountOf(phone))
		require.False(t, support.IsSignedIn(t, laptop.Client), "asking for a link signs nobody in")
		laptop.Submit(link, nil).Expect(http.StatusGone)
		require.NotContains(t, site.Log.String(), path.Base(link))
	}
	require.Equal(t, 2, support.CountRows(t, site.App, "users"))
}

func TestAMailedLinkMakesAnAccountOnlyWhenItIsSpent(t *testing.T) {
	t.Parallel()
	site := startMailSite(t, "--admin-emails=boss@example.com")
	link := site.linkFor("boss@example.com")
	require.Contains(t, site.Get(link).Body, "makes a new account")
	require.Equal(t, 1, support.CountRows(t, site.App, "users"))
	sessions := harness.AtOnce(6, func(int) *harness.Session {
		session := site.NewSession()
		session.Open(link)
		return session
	})
	answers := harness.AtOnce(len(sessions), func(i int) *harness.Response { return sessions[i].Submit(link, nil) })
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusGone: 5}, support.CountStatuses(answers))
	require.Regexp(t, `"email_verified":true.*"admin":true`, site.root.Get("/v1/admin/users/boss@example.com").Expect(http.StatusOK).Body)
}

func TestAMailedLinkEndsWithItsTimeOrWithTheSetting(t *testing.T) {
	t.Parallel()
	site := startMailSite(t)
	old := site.linkFor("pat@example.com")
	site.Clock.Advance(14 * time.Minute)
	site.Get(old).Expect(http.StatusOK)
	site.Clock.Advance(time.Minute)
	site.Get(old).Expect(http.StatusGone)

	link, session := site.linkFor("pat@example.com"), site.NewSession()
	session.Open(link).Expect(http.StatusOK)
	support.SetSite(site.root, harness.Fields{"email_sign_in": false})
	session.Submit(link, nil).Expect(http.StatusGone)
	session.Submit("/auth/email", url.Values{"email": {"pat@example.com"}}).Expect(http.StatusNotFound)
	require.Zero(t, session.Open("/login").HTML().Find("[name=email]").Length())
}

func TestTheAnswerIsTheSameWhetherOrNotAnAddressHasAnAccount(t *testing.T) {
	t.Parallel()
	site := startMailSite(t, "--no-rate-limits")
	support.SuspendUser(site.root, site.User("bad@example.com")).Expect(http.StatusOK)
	site.User("pat@example.com")
	site.smtp.Answer("old@example.com", "550 No such user")
	for _, rule := range []string{"open", "invite"} {
		support.SetSite(site.root, harness.Fields{"sign_up": rule})
		answers := map[string]bool{}
		for _, name := range []string{"pat", "kim", "bad", "old"} {
			answer := support.AskForLink(site.NewSession(), name+"@example.com").Expect(http.StatusOK)
			answer.Header.Del("Date")
			answer.Header.Del("X-Request-Id")
			answer.Header.Del("Set-Cookie")
			answers[fmt.Sprint(answer.Header)+strings.ReplaceAll(answer.Body, name+"@", "")] = true
		}
		require.Len(t, answers, 1, rule)
	}
	page := support.AskForLink(site.NewSession(), "pat at example").Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "pat at example", support.InputValue(page, "#email[aria-invalid]"))
}

func TestMailedLinksAreLimitedForEachAddressAndEachCaller(t *testing.T) {
	t.Parallel()
	site := startMailSite(t, support.TrustLoopback)
	from := func(n int) *harness.Session {
		return site.WithHeader("X-Forwarded-For", fmt.Sprint("203.0.113.", n)).NewSession()
	}
	for i := range 5 {
		support.AskForLink(from(i), fmt.Sprintf("pat+%d@example.com", i)).Expect(http.StatusOK)
	}
	support.AskForLink(from(8), "pat+more@example.com").Expect(http.StatusTooManyRequests)
	for i, spelling := range []string{"pat", "PAT", "Pat", "pat", "pat"} {
		support.AskForLink(from(i), spelling+"@example.com").Expect(http.StatusOK)
	}
	refused := support.AskForLink(from(9), "pat@Example.com").Expect(http.StatusTooManyRequests)
	require.NotEmpty(t, refused.Header.Get("Retry-After"))
	require.Contains(t, refused.HTML().Find("[role=alert]").Text(), "One e-mail address may be sent 5 links")

	for i := range 20 {
		support.AskForLink(from(20), fmt.Sprintf("kim%d@example.com", i)).Expect(http.StatusOK)
	}
	support.AskForLink(from(20), "lee@example.com").Expect(http.StatusTooManyRequests)
	support.AskForLink(from(21), "lee@example.com").Expect(http.StatusOK)
	support.AwaitLetter(t, site.smtp, 31)
}

func TestNodesSendEachLinkOnce(t *testing.T) {
	t.Parallel()
	site := startMailSite(t, "--no-rate-limits")
	site.Another()
	for i := range 12 {
		support.AskForLink(site.NewSession(), fmt.Sprintf("kim%d@example.com", i)).Expect(http.StatusOK)
	}
	harness.Eventually(t, 12, func() int { return support.CountRows(t, site.App, "mailed_links WHERE due_at IS NULL") })
	require.Len(t, site.smtp.Letters(), 12)
	for _, letter := range site.smtp.Letters() {
		site.Get("/login/link/" + path.Base(harness.LinkIn(letter.Body))).Expect(http.StatusOK)
	}
}

func TestMailThatCannotBeSentIsShownToAdminsAndTriedAgain(t *testing.T) {
	t.Parallel()
	site := startMailSite(t)
	console := site.SignIn(site.root)
	unsent := func() string {
		return strings.Join(support.Shown(console.Open("/admin").HTML(), "#unsent strong, #unsent td[data-label=Message]"), " ")
	}
	site.smtp.Answer("pat@example.com", "451 Greylisted, come back later")
	support.AskForLink(site.NewSession(), "pat@example.com").Expect(http.StatusOK)
	harness.Eventually(t, "pat@example.com Sign-in link", unsent)
	require.Contains(t, console.Open("/admin").Body, "Greylisted")

	site.smtp.Answer("pat@example.com", "250 OK")
	site.Clock.Advance(time.Minute)
	support.PressButtonAt(site.NewSession(), harness.LinkIn(support.AwaitLetter(t, site.smtp, 1).Body)).Expect(http.StatusSeeOther)
	harness.Eventually(t, "", unsent)

	site.smtp.Answer("gone@example.com", "550 No such user")
	support.AskToInvite(site.Premium("kim@example.com"), harness.Fields{"email": "gone@example.com", "role": "viewer"}).
		Expect(http.StatusCreated)
	seen := console.Open("/admin").HTML()
	site.Clock.Advance(time.Second)
	support.AskForLink(site.NewSession(), "gone@example.com").Expect(http.StatusOK)
	harness.Eventually(t, "gone@example.com Sign-in link gone@example.com Invitation", unsent)
	page := support.LandOn(console, console.Submit(support.FormOn(t, seen, `form[action$="/dismiss"]`, nil)))
	require.Contains(t, page.Find("#toasts").Text(), "1 message dismissed")
	require.Equal(t, "gone@example.com Sign-in link", unsent(), "what the admin had not seen stays")

	site.Clock.Advance(8 * support.OneDay)
	harness.Eventually(t, "", unsent)
	require.Equal(t, 2, site.smtp.Tries("gone@example.com"), "an address that is refused for good is not tried again")
}

func TestAnAddressIsConfirmedOnlyInTheAccountThatAskedForIt(t *testing.T) {
	t.Parallel()
	site := startMailSite(t, "--no-rate-limits")
	owner := site.Premium("owner@example.com")
	joinAndAsk := func() (*harness.Session, string) {
		session := site.NewSession()
		support.LandOn(session, support.JoinAt(t, session, support.Invite(owner, "editor").URL, url.Values{"address": {"kim@example.com"}}))
		letter := site.letterAfter(func() {
			session.Submit(support.FormOn(t, session.Open("/app/links").HTML(), "#no-way-back form", nil))
		})
		return session, harness.LinkIn(letter.Body)
	}
	impostor, impostorsLink := joinAndAsk()
	kim, link := joinAndAsk()

	signedOut := site.NewSession()
	signedOut.Open(impostorsLink).Expect(http.StatusUnauthorized)
	signedOut.Submit(impostorsLink, nil).Expect(http.StatusUnauthorized)
	require.False(t, support.IsSignedIn(t, signedOut.Client))
	kim.Get(impostorsLink).Expect(http.StatusForbidden)
	kim.Submit(impostorsLink, nil).Expect(http.StatusForbidden)
	site.root.Get("/v1/admin/users/kim@example.com").Expect(http.StatusNotFound)

	page := support.LandOn(kim, support.PressButtonAt(kim, link))
	require.Contains(t, page.Find("#toasts").Text(), "kim@example.com is confirmed")
	require.Zero(t, page.Find("#unvouched").Length())
	support.PressButtonAt(impostor, impostorsLink).Expect(http.StatusConflict)

	later := site.NewSession()
	support.PressButtonAt(later, site.linkFor("kim@example.com")).Expect(http.StatusSeeOther)
	require.Equal(t, "owner’s workspace", support.WorkspaceOf(later))
	require.Len(t, support.Shown(later.Open(support.SettingsPage).HTML(), `form[action*="/sessions/"]`), 1, "kim’s first session alone")
}
