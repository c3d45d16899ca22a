package site

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const signOut = `form[action="/auth/logout"] button:not([type="button"])`

func fill(browser *harness.Browser, selector, text string) {
	browser.Click(selector)
	browser.Evaluate(fmt.Sprintf("document.querySelector(%q).select()", selector))
	browser.Paste(text)
}

// found starts the binary in an empty folder, and follows the link that it prints.
func found(t *testing.T, browser *harness.Browser, purpose string, environment []string) *harness.Process {
	t.Helper()
	terse := harness.Install(t).With(environment...).Serve()
	terse.URL = terse.Localhost()
	browser.Open(harness.LinkIn(terse.Stdout.String()))
	fill(browser, "#email", "root@acme.example")
	browser.Click("[value=" + purpose + "]")
	browser.Follow("main form button")
	browser.AwaitCount("#checklist li", 4)
	return terse
}

func askForLink(browser *harness.Browser, email string) {
	fill(browser, "#email", email)
	browser.Follow("#mail-link button")
	browser.AwaitText("h1", "Check your e-mail")
}

func TestBrowserSetsUpAPrivateInstallation(t *testing.T) {
	t.Parallel()
	mail, operator, colleague := harness.StartMailServer(t), harness.NewBrowser(t), harness.NewBrowser(t)
	terse := found(t, operator, "organisation", mail.Environment())
	operator.Click("#step-mail button")
	operator.AwaitCount("#step-mail .outcome .success", 1)
	require.Equal(t, "A test from Terse", mail.Take("root@acme.example").Subject)
	operator.Follow(`.nav a[href="/app/members"]`)
	fill(operator, "#email", "kim@acme.example")
	operator.Click("#send-invitation")

	lose := colleague.PlugInAuthenticator()
	colleague.Open(harness.LinkIn(mail.Take("kim@acme.example").Text()))
	colleague.AwaitText("h1", "Join root’s workspace")
	fill(colleague, "#name", "Kim")
	colleague.Follow("#join button")
	colleague.AwaitText(".workspace strong", "root’s workspace")
	colleague.Follow("#no-way-back button")
	colleague.AwaitCount("#no-way-back", 0)
	colleague.Click("#long_url")
	colleague.Press(support.SomePage + "\r")
	colleague.AwaitCount(".link-row", 1)
	colleague.Follow(signOut)

	colleague.Open(terse.URL + "/app/settings")
	colleague.Follow("form[data-passkey] button")
	colleague.AwaitText("h1", "Settings")
	colleague.AwaitText(".workspace strong", "root’s workspace")
	colleague.Click("#add-passkey")
	colleague.AwaitText("form[data-passkey] [role=status]", "This device has a passkey for your account already.")
	colleague.Click(`.passkey [aria-label^="Rename"]`)
	fill(colleague, "#renamed", "Laptop")
	colleague.Press("\r")
	colleague.AwaitText(".passkey strong", "Laptop")
	colleague.Follow(signOut)

	lose()
	stranger := colleague
	stranger.Open(terse.URL + "/app/links")
	stranger.Click("form[data-passkey] button")
	stranger.AwaitText("form[data-passkey] [role=status]", "No passkey was used. It was cancelled, or this device has none for this site.")
	operator.Open(terse.URL + sitePage)
	fill(operator, "#support_email", "it@acme.example")
	operator.Click("#email_sign_in")
	operator.Follow("#site button")
	stranger.Open(terse.URL + "/login")
	askForLink(stranger, "eve@example.com")
	stranger.AwaitText("#rule", "Accounts on Terse are by invitation. Ask it@acme.example to invite you.")
	require.Empty(t, harness.LinkIn(mail.Take("eve@example.com").Text()))
	operator.Follow(`.tabs a[href="/admin/users"]`)
	operator.AwaitCount("#results tbody tr", 2)
}

func TestBrowserJoinsByACopiedLinkAndOpensTheConsoleByPasskey(t *testing.T) {
	t.Parallel()
	operator, colleague := harness.NewBrowser(t), harness.NewBrowser(t)
	terse := found(t, operator, "organisation", nil)
	operator.PlugInAuthenticator()
	colleague.PlugInAuthenticator()
	operator.Open(terse.URL + "/app/settings")
	operator.Follow("#add-passkey")
	operator.Open(terse.URL + sitePage)
	operator.Click("#admin_passkey")
	operator.Follow("#site button")
	operator.AwaitCount("#admin_passkey:checked", 1)
	operator.Follow(`.nav a[href="/app/members"]`)
	operator.Click("#send-invitation")
	operator.AwaitCount("#secret", 1)

	colleague.Open(operator.Evaluate(`document.querySelector("#secret").innerText`))
	fill(colleague, "#address", "kim@acme.example")
	colleague.Follow("#join button")
	colleague.Follow("#no-way-back button")
	colleague.Follow(signOut)

	operator.Open(terse.URL + "/admin/users/2")
	operator.Click(`form[action$="/promote"] button`)
	operator.Click("#question button.danger")
	operator.AwaitCount(`form[action$="/demote"]`, 1)
	operator.Click("#login-link")
	operator.AwaitText("#toasts", "Copied to the clipboard.")
	colleague.Open(operator.Evaluate("navigator.clipboard.readText()"))
	colleague.Follow("main form button")
	colleague.Follow(`.nav a[href="/admin"]`)
	colleague.AwaitText("h1", "The console needs a passkey")
	colleague.Follow("form[data-passkey] button")
	colleague.AwaitText("h1", "Overview")
}

func TestBrowserSetsUpAPublicServiceWithItsOwnNamePricesAndTerms(t *testing.T) {
	t.Parallel()
	mail, stripe, browser := harness.StartMailServer(t), fakes.NewStripe(t, support.PremiumPrice), harness.NewBrowser(t)
	terse := found(t, browser, "public", slices.Concat(mail.Environment(), stripe.Environment()))
	browser.Follow(`.tabs a[href="/admin/site"]`)
	for field, typed := range map[string]string{"name": "Snip", "accent": "#006644", "terms": "Be **kind**.", "privacy": "We keep little."} {
		fill(browser, "#"+field, typed)
	}
	browser.Click("#email_sign_in")
	logo := filepath.Join(t.TempDir(), "logo.png")
	require.NoError(t, os.WriteFile(logo, make([]byte, 9<<20), 0o600))
	browser.Attach("#logo", logo)
	browser.Await(`document.querySelector("#logo").validationMessage`, "An image may have 1.0 MiB at most. Save a smaller one.")
	logo = filepath.Join(t.TempDir(), "smaller.png")
	require.NoError(t, os.WriteFile(logo, []byte(pngOf(t, 96, 96)), 0o600))
	browser.Attach("#logo", logo)
	browser.Follow("#site button")
	terse.User("billing@acme.example", "--admin").
		Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"price": support.PremiumPrice}).Expect(http.StatusOK)
	browser.Follow(signOut)

	harness.Eventually(t, true, func() bool { return terse.Get("/").HTML().Find(`.tier-price:contains("a month")`).Length() == 1 })
	browser.Open(terse.URL)
	browser.AwaitText(".brand", "Snip")
	browser.Await(`document.querySelector(".brand img").naturalWidth`, "96")
	browser.Await(`getComputedStyle(document.querySelector(".button.accent")).backgroundColor`, "rgb(0, 102, 68)")
	browser.Await(`/\d.* a month/.test(document.querySelectorAll(".tier-price")[1].innerText)`, "true")
	browser.Follow(".hero-actions .button")
	browser.Follow("#consent a")
	browser.AwaitText("main strong", "kind")
	browser.Open(terse.URL + "/app/analytics")
	askForLink(browser, "pat@example.com")
	letter := mail.Take("pat@example.com")
	require.Equal(t, []string{"Snip", "Sign in to Snip"}, []string{letter.From, letter.Subject})
	browser.Open(harness.LinkIn(letter.Text()))
	browser.Follow("main form button")
	browser.AwaitText("h1", "Analytics")
	browser.AwaitText("#quota .number", "0 of 10 links")
}

func TestAxeFindsNoViolationOnTheWaysInWithAnyAccent(t *testing.T) {
	t.Parallel()
	axe, browser, smtp := harness.NeedAxe(t), harness.NewBrowser(t), fakes.NewSMTP(t)
	terse := found(t, browser, "public", []string{"TERSE_SMTP_URL=" + smtp.URL, "TERSE_MAIL_FROM=a@example.com"})
	owner := terse.User("owner@example.com", "--admin", "--tier=premium")
	owner.Shorten(support.SomePage)
	audit := func(paths ...string) {
		for _, path := range paths {
			browser.Open(terse.URL + path)
			require.Empty(t, browser.Audit(axe), path)
		}
	}
	for _, accent := range []string{"#ffff00", "#000000"} {
		support.SetSite(owner, harness.Fields{"accent": accent, "name": "A name that takes all forty of its chars", "terms": "# Terms"})
		audit("/app/links", "/app/settings", sitePage)
	}
	browser.Resize(1280)
	browser.Follow(signOut)
	support.SetSite(owner, harness.Fields{"accent": "#ff7777", "email_sign_in": true, "sign_up": "invite"})
	audit("/", "/login", support.PathOf(support.Invite(owner, "editor").URL))
}
