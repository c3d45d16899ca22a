package site

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

// oidcProviderSetting names the folder of npm's oidc-provider, which is not Go's to fetch.
const oidcProviderSetting = "OIDC_PROVIDER"

// startWithRealProvider serves the binary, since the provider must know its port before it starts.
func startWithRealProvider(t *testing.T) *harness.Process {
	t.Helper()
	harness.Need(t, "Node.js", "node")
	if _, err := os.Stat(os.Getenv(oidcProviderSetting)); err != nil {
		harness.Missing(t, "oidc-provider ("+oidcProviderSetting+")")
	}
	port, err := programs.FreePort()
	require.NoError(t, err)
	terse := harness.Install(t).With("TERSE_OIDC_ISSUER=http://127.0.0.1:"+port, "TERSE_OIDC_CLIENT_ID=terse",
		"TERSE_OIDC_CLIENT_SECRET=secret", "TERSE_ADMIN_EMAILS=boss@elsewhere.example", "TERSE_RATE_LIMITS=false").Serve()
	terse.URL = terse.Localhost()
	provider, err := programs.StartOIDCProvider(t.TempDir(), os.Getenv(oidcProviderSetting), port, terse.URL+"/auth/oidc/callback")
	require.NoError(t, err)
	t.Cleanup(provider.Kill)
	return terse
}

// throughProvider opens a page, follows its button to the provider, and signs in there. It returns the page that it ends on.
func throughProvider(t *testing.T, terse *harness.Process, start, login string) (*harness.Session, *harness.Response) {
	t.Helper()
	browser := terse.NewSession()
	page := browser.Follow(browser.Get(start)).HTML()
	answer := browser.Follow(browser.Get(page.Find(`a[href*="/auth/oidc"]`).AttrOr("href", "")))
	answer = browser.Follow(browser.Submit(support.FormOn(t, answer.HTML(), "form", url.Values{"login": {login}, "password": {"any"}})))
	return browser, browser.Follow(browser.Submit(support.FormOn(t, answer.HTML(), "form", nil)))
}

func TestTheRulesOnSignUpBindARealProvider(t *testing.T) {
	t.Parallel()
	terse := startWithRealProvider(t)
	root := terse.User("root@acme.example", "--admin", "--tier=premium")
	admits := func(start, login string) *harness.Session {
		t.Helper()
		browser, answer := throughProvider(t, terse, start, login)
		answer.Expect(http.StatusOK)
		require.Equal(t, login, support.AccountOf(browser))
		return browser
	}
	refuses := func(start, login, says string) {
		t.Helper()
		browser, answer := throughProvider(t, terse, start, login)
		require.Contains(t, answer.Expect(http.StatusForbidden).HTML().Find("[role=alert]").Text(), says, login)
		require.False(t, support.IsSignedIn(t, browser.Client), login)
		require.NotContains(t, root.Get("/v1/admin/users").Body, `"`+login+`"`)
	}
	admits("/login", "early@elsewhere.example")

	support.SetSite(root, harness.Fields{"sign_up_domains": []string{"acme.example"}, "support_email": "it@acme.example"})
	admits("/login", "pat@ACME.example")
	for _, login := range []string{
		"eve@elsewhere.example", "unverified@acme.example", "eve@notacme.example", "eve@acme.example.evil.example", "eve@mail.acme.example",
	} {
		refuses("/login", login, "takes a verified address at acme.example, or an invitation. Ask it@acme.example")
	}

	support.SetSite(root, harness.Fields{"sign_up": "invite", "invitation_sign_up": false})
	refuses("/login", "kim@acme.example", "by invitation. Ask it@acme.example")
	admits("/login", "early@elsewhere.example")
	admits("/login", "boss@elsewhere.example").Open("/admin").Expect(http.StatusOK)
	terse.User("added@elsewhere.example")
	admits("/login", "added@elsewhere.example")

	link := support.Invite(root, "editor").URL
	require.Equal(t, "root’s workspace", support.WorkspaceOf(admits(link, "unverified-guest@elsewhere.example")))
	browser, answer := throughProvider(t, terse, "/login?next="+support.PathOf(link), "second@elsewhere.example")
	answer.Expect(http.StatusForbidden)
	require.False(t, support.IsSignedIn(t, browser.Client), "one invitation makes one account")

	for _, address := range []string{"Lee@elsewhere.example", "unverified-lee@elsewhere.example"} {
		support.AskToInvite(root, harness.Fields{"email": address, "role": "viewer"}).Expect(http.StatusCreated)
	}
	require.Equal(t, "root’s workspace", support.WorkspaceOf(admits("/login", "lee@elsewhere.example")), "with no link at hand")
	refuses("/login", "unverified-lee@elsewhere.example", "by invitation")
}

func TestTheRulesOnSignUpBindGoogleAndFacebook(t *testing.T) {
	t.Parallel()
	for _, flavour := range []fakes.Flavour{fakes.Google, fakes.Facebook} {
		site := support.StartProviderSite(t, flavour, "--no-rate-limits", "--admin-emails=boss@acme.example")
		root := site.Admin("root@acme.example")
		early := fakes.Person{Subject: "1", Email: "early@gmail.com", Verified: true}
		site.EnterAs(early)
		for _, rules := range []harness.Fields{{"sign_up_domains": []string{"acme.example"}}, {"sign_up": "invite", "sign_up_domains": nil}} {
			support.SetSite(root, rules)
			// Neither provider vouches for these: Google does so only in a Workspace domain.
			for _, email := range []string{"eve@acme.example", "boss@acme.example", root.Email, ""} {
				site.Provider.SignInAs(fakes.Person{Subject: "2", Email: email, Verified: true})
				browser, answer := site.Attempt()
				site.RequireTurnedAway(browser, answer, http.StatusForbidden, "Ask an admin of Terse")
			}
			site.EnterAs(early)
		}
		require.Equal(t, 2, support.CountRows(t, site.App, "users"))
		require.Contains(t, root.Get("/v1/admin/overview").Body, `"sign_ups":2`)
	}
}

func TestTheRulesOnSignUpBindMailedLinks(t *testing.T) {
	t.Parallel()
	smtp := fakes.NewSMTP(t)
	app, root, pat := support.StartConsole(t, support.MailFlags(smtp)...)
	owner := app.Premium("owner@example.com")
	support.SetSite(root, harness.Fields{
		"email_sign_in": true, "sign_up_domains": []string{"acme.example"}, "support_email": "it@acme.example",
	})
	letterTo := func(session *harness.Session, email string) string {
		before := len(smtp.Letters())
		support.AskForLink(session, email).Expect(http.StatusOK)
		return support.AwaitLetter(t, smtp, before+1).Body
	}
	refusal := letterTo(app.NewSession(), "eve@example.com")
	require.Contains(t, refusal, "Ask it@acme.example")
	require.Empty(t, harness.LinkIn(refusal))

	colleague := harness.LinkIn(letterTo(app.NewSession(), "kim@acme.example"))
	late := harness.LinkIn(letterTo(app.NewSession(), "lee@acme.example"))
	support.PressButtonAt(app.NewSession(), colleague).Expect(http.StatusSeeOther)
	support.SetSite(root, harness.Fields{"sign_up": "invite"})
	require.Contains(t, support.PressButtonAt(app.NewSession(), late).Expect(http.StatusForbidden).Body, "by invitation")
	support.PressButtonAt(app.NewSession(), harness.LinkIn(letterTo(app.NewSession(), pat.Email))).Expect(http.StatusSeeOther)

	laptop, phone := app.NewSession(), app.NewSession()
	laptop.Follow(laptop.Get(support.Invite(owner, "viewer").URL))
	page := support.LandOn(phone, support.PressButtonAt(phone, harness.LinkIn(letterTo(laptop, "guest@example.com"))))
	require.Equal(t, "owner’s workspace", page.Find(".workspace strong").Text())
	require.Equal(t, "viewer", support.RolesIn(owner)["guest@example.com"])
}

func TestAnUpgradeOpensNoDoor(t *testing.T) {
	t.Parallel()
	smtp, provider := fakes.NewSMTP(t), fakes.NewOIDC(t, fakes.Generic)
	engine := map[bool]string{false: "sqlite", true: "postgres"}[harness.OnPostgres()]
	install := support.LoadReleased(t, harness.Install(t), support.ReleasedFolder+"/1.0.0/"+engine)
	app := install.Start(slices.Concat(support.MailFlags(smtp), provider.Flags(), []string{"--role=app", support.AtPasskeyOrigin})...)
	root, owner := app.Admin("new-root@example.com"), app.Premium("new-owner@example.com")
	require.Subset(t, support.SiteOf(root), harness.Fields{
		"name": "Terse", "purpose": "public", "sign_up": "open", "default_tier": "free",
		"email_sign_in": false, "invitation_sign_up": false, "passkeys": false,
	})
	stranger, link := app.NewSession(), support.PathOf(support.Invite(owner, "editor").URL)
	page := support.LandOn(stranger, stranger.Get(link))
	require.Equal(t, []string{"Continue with single sign-on"}, support.Shown(page, "main form, main .button"))
	nobody := &harness.Session{Client: app.WithHeader("Cookie", "_csrf=token"), CSRF: "token"}
	nobody.Submit(link, url.Values{"name": {"Eve"}, "address": {"eve@example.com"}}).Expect(http.StatusForbidden)
	nobody.Submit("/auth/email", url.Values{"email": {root.Email}}).Expect(http.StatusNotFound)
	require.Zero(t, app.SignIn(root).Open("/admin").HTML().Find("#purpose").Length())

	support.SetSite(root, harness.Fields{"sign_up": "invite"})
	require.Equal(t, false, support.SiteOf(root)["invitation_sign_up"], "a stricter rule opens no way round the provider")
	support.SetSite(root, harness.Fields{"sign_up": "open"})
	require.Contains(t, install.MustRun("site", "set", "--sign-up=invite"), "invitation_sign_up=false", "nor from a bare shell")
}

func TestWithNoProviderSignUpByInvitationLetsInvitationsMakeAccounts(t *testing.T) {
	t.Parallel()
	_, root, _ := support.StartConsole(t)
	support.SetSite(root, harness.Fields{"invitation_sign_up": false}) // As an upgrade leaves it.
	support.SetSite(root, harness.Fields{"sign_up": "invite"})
	require.Equal(t, true, support.SiteOf(root)["invitation_sign_up"])
}
