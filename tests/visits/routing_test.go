package visits

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

const androidAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Mobile Safari/537.36"

// alternatesTo lists each way to give a link a second destination.
func alternatesTo(address string) []harness.Fields {
	return []harness.Fields{
		{"fallback_url": address},
		{"rules": []harness.Fields{{"countries": []string{"NZ"}, "url": address}}},
		{"split": []harness.Fields{{"weight": 1, "url": address}}},
	}
}

func TestControlFirstMatchingRuleDecides(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.TrustLoopback, "--country-header=CF-IPCountry")
	link := support.Controlled(pat, harness.Fields{"rules": []harness.Fields{
		{"countries": []string{"de", "uk"}, "systems": []string{"ios"}, "url": support.NumberedPage(1)},
		{"devices": []string{"mobile"}, "url": support.NumberedPage(2)},
		{"languages": []string{"PT-br"}, "url": support.NumberedPage(3)},
		{"languages": []string{"pt", "fi"}, "url": "example.com/é"},
	}})
	const accented = "https://example.com/%C3%A9"
	want := map[string]int{}
	for _, c := range []struct{ country, agent, languages, to string }{
		{"DE", support.IPhoneAgent, "pt", support.NumberedPage(1)},
		{"GB", support.IPhoneAgent, "", support.NumberedPage(1)},
		{"FR", support.IPhoneAgent, "", support.NumberedPage(2)},
		{"DE", androidAgent, "", support.NumberedPage(2)},
		{"DE", harness.BrowserAgent, "en;q=0.5,pt-BR", support.NumberedPage(3)},
		{"DE", harness.BrowserAgent, "pt-PT,pt;q=0.9", accented},
		{"DE", harness.BrowserAgent, "fil", support.SomePage},
		{"DE", harness.BrowserAgent, "en,pt;q=0.9", support.SomePage},
		{"XX", harness.BrowserAgent, ";;;", support.SomePage},
	} {
		app.WithHeader("CF-IPCountry", c.country).WithHeader("User-Agent", c.agent).WithHeader("Accept-Language",
			c.languages).Visit(link.Code).ExpectRedirect(c.to)
		want[c.to]++
	}
	pat.AwaitClicks(link.Code, 9)
	require.Equal(t, want, support.AskReport(t, pat, link.Code, "").Destinations.ByName())
	require.Equal(t, map[string]int{"DE": 1, "GB": 1},
		support.AskReport(t, pat, link.Code, "destination="+url.QueryEscape(support.NumberedPage(1))).Countries.ByName())
	page := app.SignIn(pat).Open(fmt.Sprint("/app/links/", link.ID)).HTML()
	require.Equal(t, 5, page.Find("#destinations li").Length())
	require.Contains(t, page.Find("#routes").Text(), "Germany or United Kingdom · iOS")
}

func TestControlSplitKeepsAVisitorOnOneSide(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.TrustLoopback)
	other := app.Another(support.TrustLoopback)
	link := support.Controlled(pat, harness.Fields{
		"split": []harness.Fields{{"url": support.NumberedPage(1), "weight": 60}, {"url": support.NumberedPage(2), "weight": 10}},
	})
	sides := map[string]int{}
	for i := range 500 {
		address := fmt.Sprintf("203.0.%d.%d", i/250, i%250)
		answer := support.VisitorAt(app.Client, address).Visit(link.Code)
		require.Empty(t, answer.Header.Get("Set-Cookie"))
		if sides[answer.Location]++; i%10 == 0 {
			support.VisitorAt(other.Client, address).Visit(link.Code).ExpectRedirect(answer.Location)
		}
	}
	for side, share := range map[string]int{support.NumberedPage(1): 300, support.NumberedPage(2): 50, support.SomePage: 150} {
		require.InDelta(t, share, sides[side], 35, side)
	}
}

func TestControlRefusesRoutingThatMakesNoSense(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	rule := func(condition, name string) []harness.Fields {
		return []harness.Fields{{condition: []string{name}, "url": support.SomePage}}
	}
	for cause, fields := range map[string]harness.Fields{
		`Rule 1: "Germany" is not a country`: {"rules": rule("countries", "Germany")},
		`"EU" is not a country`:              {"rules": rule("countries", "EU")},
		"Use one of Console":                 {"rules": rule("devices", "phone")},
		"not a system":                       {"rules": rule("systems", "DOS")},
		"not a language":                     {"rules": rule("languages", "German")},
		"every visitor":                      {"rules": rule("systems", " ")},
		"20 rules at most":                   {"rules": slices.Repeat(rule("systems", "iOS"), 21)},
		"add up to 101": {
			"split": []harness.Fields{{"url": support.SomePage, "weight": 50}, {"url": support.SomePage, "weight": 51}},
		},
		"Share 1: The weight": {"split": []harness.Fields{{"url": support.SomePage, "weight": 0}}},
	} {
		fields["long_url"] = support.SomePage
		require.Contains(t, pat.Create(fields).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), cause)
	}
	require.Zero(t, pat.Me().URLCount)
}

func TestAlternateDestinationsAreCheckedAndObeyBlocks(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	root, plain := app.Admin("root@example.com"), pat.Shorten(support.SomePage)
	google.List("https://listed.example/", "MALWARE")
	for _, unsafe := range []string{"https://listed.example/", "http://127.0.0.1/", "https://bit.ly/x", "javascript:alert(1)"} {
		for _, fields := range alternatesTo(unsafe) {
			pat.Edit(plain.Code, fields).Expect(http.StatusUnprocessableEntity)
			fields["long_url"] = support.SomePage
			pat.Create(fields).Expect(http.StatusUnprocessableEntity)
		}
	}

	for i, fields := range alternatesTo("https://www.turned.example/a") {
		made, edited := support.Controlled(pat, fields), pat.Shorten(support.NumberedPage(i))
		pat.Edit(edited.Code, fields).Expect(http.StatusOK)
		require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "turned.example", "Phishing"))
		for _, link := range []harness.Link{made, edited} {
			app.Visit(link.Code).Expect(http.StatusForbidden)
			requireStatus(t, pat, link, "blocked")
			require.Len(t, support.CaseOf(root, link).Blocks, 1)
			require.Contains(t, root.Get(fmt.Sprint("/v1/admin/links/", link.ID)).Body, `"other_urls":["https://www.turned.example/a"]`)
		}
		require.Contains(t, pat.Get("/v1/notices").Body, fmt.Sprintf("%d links of yours were blocked", i+2))
		pat.Edit(edited.Code, harness.Fields{"fallback_url": nil, "rules": nil, "split": nil}).Expect(http.StatusOK)
		app.Visit(edited.Code).ExpectRedirect(support.NumberedPage(i))
		require.NoError(t, app.Server.Blocks.Remove(t.Context(), access.Operator, "turned.example"))
		app.Visit(made.Code).Expect(http.StatusFound)
	}

	later := support.Controlled(pat, harness.Fields{"fallback_url": "https://later.example/"})
	google.List("https://later.example/", "MALWARE")
	app.Clock.Advance(2 * time.Hour) // It rests an hour for each destination.
	support.AwaitVisitStatus(t, app.Client, later.Code, http.StatusForbidden)
}

func TestControlEachDestinationCountsAgainstTheRateLimit(t *testing.T) {
	t.Parallel()
	pat := harness.Start(t).User("pat@example.com")
	var rules []harness.Fields
	for i := range 18 {
		rules = append(rules, harness.Fields{"systems": []string{"iOS"}, "url": support.NumberedPage(i)})
	}
	link := support.Controlled(pat, harness.Fields{"rules": rules})
	slices.Reverse(rules)
	pat.Edit(link.Code, harness.Fields{"rules": rules, "fallback_url": fallbackPage}).Expect(http.StatusOK)
	pat.Edit(link.Code, harness.Fields{"fallback_url": fallbackPage + "2"}).ExpectProblem(http.StatusTooManyRequests, "rate-limited")
}

func TestControlScansAreToldFromOtherClicks(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	for _, query := range []string{"", "?qr=1", "?a=b&qr=1", "?qr=10", "?xqr=1"} {
		app.Visit(link.Code + query).ExpectRedirect(support.SomePage)
	}
	pat.AwaitClicks(link.Code, 5)
	report := support.AskReport(t, pat, link.Code, "")
	require.Equal(t, map[string]int{"QR code": 2, "Link": 3}, report.Sources.ByName())
	require.Equal(t, map[string]int{"Default": 5}, report.Destinations.ByName())
	require.Equal(t, 3, support.AskReport(t, pat, link.Code, "source=link").Clicks)
}

func TestControlFormsWorkWithoutScript(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	session := app.SignIn(pat)
	form := url.Values{
		"long_url": {support.SomePage}, "custom_alias": {"gate"}, "password": {"sesame"}, "max_clicks": {"many"}, "notes": {"One\r\nTwo"},
	}
	refused := session.Submit("/app/links", form).Expect(http.StatusUnprocessableEntity).HTML()
	require.Contains(t, refused.Find("details[open] #max_clicks-note").Text(), "whole number")
	form.Set("max_clicks", "9")
	session.Submit("/app/links", form).Expect(http.StatusSeeOther)
	path := fmt.Sprint("/app/links/", pat.Link("gate").ID)
	require.Contains(t, session.Open(path+"/edit").HTML().Find("#max_clicks-note").Text(), "mail scanners")

	form.Del("password")
	session.Submit(path, form).Expect(http.StatusSeeOther)
	app.Visit("gate").Expect(http.StatusOK)
	form.Set("remove_password", "true")
	session.Submit(path, form).Expect(http.StatusSeeOther)
	app.Visit("gate").ExpectRedirect(support.SomePage)

	phone := app.WithHeader("User-Agent", support.IPhoneAgent)
	rows := url.Values{
		"devices0": {"mobile, tablet"}, "rule_url0": {support.NumberedPage(1)}, "systems1": {"iOS"},
		"rule_url1": {support.NumberedPage(2)}, "weight0": {"x"}, "share_url0": {support.NumberedPage(3)},
	}
	typed := session.Submit(path+"/routing", rows).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "iOS", typed.Find("#systems1").AttrOr("value", ""))
	require.Contains(t, typed.Find("#weight0-note").Text(), "whole percentage")
	rows.Set("weight0", "100%")
	rows.Set("countries1", "Germany")
	require.Contains(t, session.Submit(path+"/routing", rows).Expect(http.StatusUnprocessableEntity).HTML().Find("#countries1-note").Text(),
		"not a country code")
	rows.Del("countries1")
	session.Submit(path+"/routing", rows).Expect(http.StatusSeeOther)
	phone.Visit("gate").ExpectRedirect(support.NumberedPage(1))
	app.Visit("gate").ExpectRedirect(support.NumberedPage(3))
	rows.Set("raise_rule", "1")
	rows.Set("remove_share", "0")
	reordered := session.Submit(path, rows).Expect(http.StatusOK).HTML()
	phone.Visit("gate").ExpectRedirect(support.NumberedPage(1))
	support.SendForm(t, session, reordered, "#edit", nil).Expect(http.StatusSeeOther)
	require.Equal(t, "Mobile, Tablet", support.InputValue(session.Open(path+"/routing").HTML(), "details[open] #devices1"))
	phone.Visit("gate").ExpectRedirect(support.NumberedPage(2))
	app.Visit("gate").ExpectRedirect(support.SomePage)
}

func TestControlIsNotLiftedByAPageOpenedEarlier(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := pat.Shorten(support.SomePage)
	stale := session.Open(support.EditPage(link)).HTML()
	pat.Edit(link.Code, harness.Fields{"max_clicks": 1, "fallback_url": fallbackPage}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	session.Submit(support.FormOn(t, stale, "#edit", url.Values{"title": {"New"}})).Expect(http.StatusSeeOther)
	app.Visit(link.Code).ExpectRedirect(fallbackPage)
}

func TestAlternateDestinationsCannotHideFromRechecksOrAdmins(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	root, hidden := app.Admin("root@example.com"), "https://hidden.example/kit"
	link := support.Controlled(pat, harness.Fields{"split": []harness.Fields{{"weight": 100, "url": hidden}}})
	support.SendReport(app, link.Code, "phishing", "").Expect(http.StatusSeeOther)
	google.List(hidden, "SOCIAL_ENGINEERING")
	for i := range 3 {
		app.Clock.Advance(50 * time.Minute)
		pat.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(i)}).Expect(http.StatusOK)
	}
	require.NoError(t, app.Server.Gate.Recheck(t.Context()))
	harness.Eventually(t, http.StatusForbidden, func() int { return app.Visit(link.Code).Status })

	require.Contains(t, root.Get("/v1/admin/links?q=hidden.example").Body, link.Code)
	console := app.SignIn(root)
	require.Equal(t, []string{"example.com · 1 link", "hidden.example · 1 link"},
		support.Shown(console.Open(support.CasePath(link)).HTML(), "#host option"))
	console.Submit(support.CasePath(link)+"/decide", url.Values{"action": {"block_host"}, "host": {"hidden.example"}, "reason": {"Phishing"}}).
		Expect(http.StatusSeeOther)
	support.ExpectUnsafe(pat, "https://hidden.example/other")
	pat.Edit(link.Code, harness.Fields{"split": nil}).Expect(http.StatusOK)
	require.Contains(t, console.Open(support.CasePath(link)).HTML().Find("#reports").Text(), hidden)
}
