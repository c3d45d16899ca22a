package domains

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestALinkMovesWithItsStatisticsAndItsOldAddressKeepsWorking(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	domain := support.HoldDomain(t, pat, dns, support.CustomHost)
	other, visitor := app.Another(), support.VisitorOf(app, support.CustomHost)
	link := pat.Shorten(support.SomePage)
	other.Visit(link.Code).ExpectRedirect(support.SomePage)
	visitor.Visit(link.Code).Expect(http.StatusNotFound)

	moved := pat.Edit(link.Code, harness.Fields{"domain": support.CustomHost}).Expect(http.StatusOK).Link()
	require.Equal(t, []any{link.ID, link.Code}, []any{moved.ID, moved.Code})
	require.Contains(t, moved.ShortURL, support.CustomHost)
	support.VisitorOf(other, support.CustomHost).Visit(link.Code).ExpectRedirect(support.SomePage)
	pat.Do(http.MethodPatch, support.OnCustomHost(link.Code), harness.Fields{"long_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.NumberedPage(1))
	pat.AwaitClicks(link.Code, 3)
	require.Contains(t, pat.Get(harness.LinkPath(link.Code)+"/names").Body, `"short_url":"`+link.ShortURL)
	require.Contains(t, pat.Get(harness.LinkPath(link.Code)+"/history").Body, `"field":"domain","from":"127.0.0.1","to":"`+support.CustomHost)
	require.Contains(t, pat.Get("/v1/export").Body, ","+link.ShortURL)
	require.Len(t, pat.List("q="+url.QueryEscape(link.ShortURL)).Items, 1)
	require.NotEqual(t, link.Code, pat.Shorten(support.SomePage).Code)

	require.Equal(t, link.ShortURL, pat.Edit(link.Code, harness.Fields{"domain": nil}).Expect(http.StatusOK).Link().ShortURL)
	visitor.Visit(link.Code).ExpectRedirect(support.NumberedPage(1))
	require.Contains(t, pat.Do(http.MethodDelete, domain.Path(), nil).ExpectProblem(http.StatusConflict, "conflict"), "1 old address")
	session := app.SignIn(pat)
	question := support.SendForm(t, session, session.Open(support.HistoryPage(link)).HTML(), "#names form", nil).HTML()
	require.Contains(t, question.Find("#question h1").Text(), support.CustomHost)
	support.SendForm(t, session, question, "#question", nil).Expect(http.StatusSeeOther)
	visitor.Visit(link.Code).Expect(http.StatusGone)
	app.Visit(link.Code).ExpectRedirect(support.NumberedPage(1))
	pat.Do(http.MethodDelete, domain.Path(), nil).Expect(http.StatusNoContent)
	app.MustRun("doctor")
}

func TestAMoveNeedsTheDomainAndAFreeNameOnIt(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	sam := app.Premium("sam@example.com")
	support.HoldDomain(t, pat, dns, support.CustomHost)
	support.HoldDomain(t, sam, dns, "sam.example.org")
	support.AddDomain(pat, "pending.example.org")
	sam.Alias("acme", support.NumberedPage(1))
	support.AliasOn(pat, support.CustomHost, "acme/offer", support.SomePage)
	move := func(fields harness.Fields) *harness.Response {
		return pat.Do(http.MethodPatch, support.OnCustomHost("acme/offer"), fields)
	}
	for _, host := range []string{"sam.example.org", "pending.example.org", "unknown.example.org"} {
		move(harness.Fields{"domain": host}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
	move(harness.Fields{"domain": nil}).ExpectProblem(http.StatusConflict, "alias-taken")
	app.Visit("acme/offer").Expect(http.StatusNotFound)
	move(harness.Fields{"domain": nil, "custom_alias": "offer"}).Expect(http.StatusOK)
	app.Visit("offer").ExpectRedirect(support.SomePage)
	support.VisitorOf(app, support.CustomHost).Visit("acme/offer").ExpectRedirect(support.SomePage)

	code := pat.Shorten(support.NumberedPage(2)).Code
	support.AliasOn(pat, support.CustomHost, code, support.NumberedPage(3))
	require.Contains(t, pat.Edit(code, harness.Fields{"domain": support.CustomHost}).ExpectProblem(http.StatusConflict, "alias-taken"),
		"another alias")
}

func TestEachDomainServesItsOwnFilesForApps(t *testing.T) {
	t.Parallel()
	const applePath, androidPath = "/.well-known/apple-app-site-association", "/.well-known/assetlinks.json"
	const apple, android = `{"applinks":{"details":[{"appIDs":["TEAM.com.example"]}]}}`, `[{"relation":["a"],"target":{}}]`
	app, pat, dns := support.StartWithDNS(t)
	domain, visitor := support.HoldDomain(t, pat, dns, support.CustomHost), support.VisitorOf(app, support.CustomHost)
	support.HoldDomain(t, pat, dns, "other.example.org")
	visitor.Get(applePath).Expect(http.StatusNotFound)

	saved := pat.Do(http.MethodPatch, domain.Path(), `{"apple_app_site_association": `+apple+`, "not_found_url": "https://example.com/"}`)
	require.Contains(t, saved.Expect(http.StatusOK).Body, `"apple_app_site_association":`+apple)
	session := app.SignIn(pat)
	send := func(file string) *harness.Response {
		return support.SendForm(t, session, session.Open(domain.Page()).HTML(), "#destinations", url.Values{"assetlinks": {file}})
	}
	for file, says := range map[string]string{
		"[\n{,}]": "line 2", "{}": "list of statements", `["` + strings.Repeat("a", 9000) + `"]`: "8,192 bytes",
	} {
		refused := send(file).Expect(http.StatusUnprocessableEntity).HTML()
		require.Contains(t, refused.Find("#assetlinks-note").Text(), says)
		require.Equal(t, file, refused.Find("#assetlinks").Text())
	}
	send(android).Expect(http.StatusSeeOther)
	redirects := support.VisitorOf(app.Another("--role=redirect"), support.CustomHost)
	for path, want := range map[string]string{applePath: apple, androidPath: android} {
		answer := redirects.Get(path).Expect(http.StatusOK)
		require.Equal(t, []string{want, "application/json"}, []string{answer.Body, answer.Header.Get("Content-Type")})
		app.Get(path).Expect(http.StatusNotFound)
		support.VisitorOf(app, "other.example.org").Get(path).Expect(http.StatusNotFound)
	}
	pat.Do(http.MethodPatch, domain.Path(), harness.Fields{"assetlinks": nil, "not_found_url": nil}).Expect(http.StatusOK)
	visitor.Get(androidPath).Expect(http.StatusNotFound)
	visitor.Get(applePath).Expect(http.StatusOK)
}
