package site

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

const sitePage = "/admin/site"

func TestANewSiteHasTheContractsDefaults(t *testing.T) {
	t.Parallel()
	_, root, _ := support.StartConsole(t)
	require.JSONEq(t, `{"name": "Terse", "accent": "", "support_email": "", "has_logo": false, "terms": "", "privacy": "", "purpose": "",
		"sign_up": "open", "sign_up_domains": [], "default_tier": "free", "email_sign_in": false, "invitation_sign_up": true,
		"passkeys": true, "admin_passkey": false, "reserved_names": []}`, root.Get("/v1/admin/site").Expect(http.StatusOK).Body)
}

func TestValuesAreSetByTheAPIAndTheCommandLineAndReachOtherNodes(t *testing.T) {
	t.Parallel()
	smtp := fakes.NewSMTP(t)
	app, root, _ := support.StartConsole(t, support.MailFlags(smtp)...)
	defaults, visits := support.SiteOf(root), app.Another("--role=redirect")
	printed := app.With("TERSE_SMTP_URL="+smtp.URL, "TERSE_MAIL_FROM=a@example.com").MustRun("site", "set",
		"--name", " Acme Links ", "--accent", "F0A", "--support-email", "help@acme.example", "--sign-up", "Invite", "--email-sign-in",
		"--sign-up-domains", "@Acme.example; bücher.example,acme.example", "--reserved-names", "Jobs /pricing", "--reserved-names", "app",
		"--default-tier", "Premium", "--terms=- Be kind")
	require.Contains(t, printed, "name=Acme Links\naccent=#ff00aa\n")
	require.Contains(t, printed, "\nemail_sign_in=true\n")
	require.Equal(t, printed, app.MustRun("site", "show"))
	require.Subset(t, support.SiteOf(root), harness.Fields{
		"name": "Acme Links", "sign_up": "invite", "default_tier": "premium", "terms": "- Be kind", "email_sign_in": true,
		"sign_up_domains": []any{"acme.example", "xn--bcher-kva.example"}, "reserved_names": []any{"jobs", "pricing", "app"},
	})
	harness.Eventually(t, "Acme Links", func() string { return visits.Visit("nothing").HTML().Find(".brand span").Text() })
	require.Equal(t, "premium", app.User("kim@example.com").Me().Tier)

	app.MustRun("site", "set", "--sign-up-domains", "", "--no-email-sign-in")
	support.SetSite(root, harness.Fields{
		"name": nil, "accent": nil, "support_email": nil, "terms": nil, "reserved_names": nil, "default_tier": nil, "sign_up": "open",
	})
	require.Equal(t, defaults, support.SiteOf(root))
	require.Equal(t, "command line|edit site|Acme Links|Domains that may sign up: acme.example, xn--bcher-kva.example → none; "+
		"Sign-in by e-mail: turned off", support.AuditLines(root, "action=edit+site")[1])
	support.SetSite(root, harness.Fields{"name": "Terse"})
	require.Len(t, support.AuditLines(root, "action=edit+site"), 3, "nothing changed, so nothing is logged")
	require.Contains(t, app.Run("site", "set").Stderr, "say what to change")
}

func TestABadValueIsRefusedBesideItsFieldAndNothingIsSaved(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	console, before := app.SignIn(root), support.SiteOf(root)
	for _, bad := range []struct{ field, typed, says string }{
		{"name", " ", "Give the service a name"},
		{"name", strings.Repeat("n", 41), "40 characters at most"},
		{"name", "Acme\r\nBcc: eve@example.com", "one line"},
		{"accent", "red; } body { display: none", "six hexadecimal digits"},
		{"support_email", "Help <help@example.com>", "not an e-mail address"},
		{"terms", strings.Repeat("é", 100_001), "100000 characters at most"},
		{"privacy", "docs/privacy.md", "name of a file"},
		{"privacy", "a\x00b", "no control characters"},
		{"sign_up", "closed", "open or invite"},
		{"sign_up_domains", "pat@example.com", "not a domain"},
		{"sign_up_domains", "*.example.com", "not a domain"},
		{"sign_up_domains", "example", "not a domain"},
		{"reserved_names", "fine, not//fine", `"not//fine"`},
		{"reserved_names", strings.Repeat("a ", 1001), "1,000 values at most"},
		{"default_tier", "gold", "There is no tier named"},
		{"email_sign_in", "true", "TERSE_SMTP_URL"},
	} {
		typed := url.Values{"support_email": {"kept@example.com"}}
		typed.Set(bad.field, bad.typed)
		page := support.SendForm(t, console, console.Open(sitePage).HTML(), "#site", typed).Expect(http.StatusUnprocessableEntity).HTML()
		require.Equal(t, 1, page.Find("#"+bad.field+"[aria-invalid]").Length(), bad.says)
		require.Contains(t, page.Find("#"+bad.field+"-note").Text(), bad.says)
		require.Equal(t, typed.Get("support_email"), support.InputValue(page, "#support_email"))

		var value any = bad.typed
		if _, isList := before[bad.field].([]any); isList {
			value = []string{bad.typed}
		} else if bad.typed == "true" {
			value = true
		}
		require.Contains(t, support.PatchSite(root, harness.Fields{bad.field: value}).
			ExpectProblem(http.StatusUnprocessableEntity, "invalid"), bad.says)
	}
	require.Equal(t, before, support.SiteOf(root))
	refused := app.Run("site", "set", "--name", "Acme", "--email-sign-in")
	require.Equal(t, []any{1, ""}, []any{refused.Code, refused.Stdout})
	require.Contains(t, refused.Stderr, "TERSE_SMTP_URL")

	longest := strings.Repeat("語", 100_000)
	support.SendForm(t, console, console.Open(sitePage).HTML(), "#site", url.Values{"terms": {longest}, "privacy": {longest}}).
		Expect(http.StatusSeeOther)
}

func TestTheSiteFormSavesOnlyWhatItsAdminChanged(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	support.SetSite(root, harness.Fields{"terms": "# Terms\n\nBe kind.", "reserved_names": []string{"jobs", "help"}})
	console := app.SignIn(root)
	tab := console.Open(sitePage).HTML()
	require.Contains(t, support.LandOn(console, support.SendForm(t, console, tab, "#site", nil)).Find("#toasts").Text(), "Nothing was changed")

	support.SetSite(root, harness.Fields{"sign_up": "invite", "passkeys": false, "name": "Theirs"})
	support.SendForm(t, console, tab, "#site", url.Values{"accent": {"#008060"}}).Expect(http.StatusSeeOther)
	require.Subset(t, support.SiteOf(root), harness.Fields{"accent": "#008060", "sign_up": "invite", "passkeys": false, "name": "Theirs"})
	conflict := support.ConflictIn(t, support.SendForm(t, console, tab, "#site", url.Values{"name": {"Mine"}}), "Theirs", "Mine")
	support.SendForm(t, console, conflict, "#site", nil).Expect(http.StatusSeeOther)
	require.Subset(t, support.SiteOf(root), harness.Fields{"name": "Mine", "accent": "#008060", "terms": "# Terms\n\nBe kind."})
}

func TestAnAdminIsWarnedWhenTheLastWayInIsTurnedOff(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t, support.AtPasskeyOrigin)
	console := app.SignIn(root)
	saved := support.SendForm(t, console, console.Open(sitePage).HTML(), "#site", url.Values{"passkeys": nil})
	require.Contains(t, support.LandOn(console, saved).Find("#toasts").Text(), "nobody, you included, can sign in again")
}

func TestTheDefaultTierIsNeitherSoldNorDeleted(t *testing.T) {
	t.Parallel()
	shop := support.StartShop(t)
	require.Contains(t, support.PatchSite(shop.Root, harness.Fields{"default_tier": "premium"}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "without paying")
	shop.Root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "starter", "links": 25, "listed": true}).Expect(http.StatusCreated)
	support.SetSite(shop.Root, harness.Fields{"default_tier": "starter"})
	require.Contains(t, shop.SetPrice("starter", "price_other").ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "without paying")
	require.Contains(t, shop.Root.Do(http.MethodDelete, "/v1/admin/tiers/starter", nil).ExpectProblem(http.StatusConflict, "conflict"),
		"new accounts get it")
	require.Contains(t, shop.Get("/").HTML().Find(`.tier:contains("Starter")`).Text(), "No charge")
}

func TestReservedNamesAreForAdminsAndOtherDomains(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	root, had, other := app.Admin("root@example.com"), pat.Alias("help", support.SomePage), pat.Alias("other", support.SomePage)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	support.SetSite(root, harness.Fields{"reserved_names": []string{"Pricing", "help", "CAFÉ"}})

	session := app.SignIn(pat)
	for _, name := range []string{"pricing", "PRICING", "cafe\u0301"} {
		require.Contains(t, support.AskForAlias(pat, name).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "is reserved")
		pat.Edit(other.Code, harness.Fields{"custom_alias": name}).Expect(http.StatusUnprocessableEntity)
		require.Contains(t, session.Get("/app/alias?alias="+url.QueryEscape(name)).Body, "is reserved")
	}
	imported := support.ImportFile(t, pat, "url,alias\nhttps://example.com/a,pricing\nhttps://example.com/b,fine\n")
	support.RequireRemarks(t, map[int]string{2: "is reserved"}, imported.Skipped)

	app.Visit("help").ExpectRedirect(support.SomePage)
	pat.Edit(had.Code, harness.Fields{"custom_alias": "help", "title": "Still mine"}).Expect(http.StatusOK)
	support.AliasOn(pat, support.CustomHost, "pricing", support.SomePage)
	own := root.Shorten(support.SomePage)
	require.Contains(t, app.SignIn(root).Get(fmt.Sprint("/app/alias?alias=pricing&link=", own.ID)).Body, "is available")
	root.Edit(own.Code, harness.Fields{"custom_alias": "pricing"}).Expect(http.StatusOK)
}

func TestNoCodeIsGeneratedThatIsReserved(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--code-length=1")
	support.SetSite(app.Admin("root@example.com"), harness.Fields{"reserved_names": strings.Split("abcdefghijklmnopqrstuvwxyz", "")})
	require.Regexp(t, `^\d{10}$`, strings.Join(support.CodesOf(support.ShortenMany(pat, 10)), ""))
}
