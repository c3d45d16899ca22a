package visits

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/config"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestALinkAnswersWithTheStatusThatItsOwnerChose(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	for _, status := range []int{301, 307, 308, 302} {
		require.Contains(t, pat.Edit(link.Code, harness.Fields{"redirect_status": status}).Body, fmt.Sprintf(`"redirect_status":%d`, status))
		for _, method := range []string{http.MethodGet, http.MethodHead} {
			answer := app.Do(method, "/"+link.Code, nil).Expect(status)
			require.Equal(t, []string{support.SomePage, "no-store"}, []string{answer.Location, answer.Header.Get("Cache-Control")})
		}
	}
	pat.AwaitClicks(link.Code, 4)
	for status, want := range map[int]int{301: http.StatusMethodNotAllowed, 302: http.StatusMethodNotAllowed, 307: 307, 308: 308} {
		pat.Edit(link.Code, harness.Fields{"redirect_status": status}).Expect(http.StatusOK)
		app.Do(http.MethodPost, "/"+link.Code, harness.Fields{"event": "paid"}).Expect(want)
	}
	for _, status := range []any{200, 303, -301, "301"} {
		pat.Edit(link.Code, harness.Fields{"redirect_status": status}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}

	// A browser would post the password again to where a 307 or a 308 leads.
	locked := support.Controlled(pat, harness.Fields{
		"redirect_status": 308, "password": "sesame", "max_clicks": 1, "fallback_url": fallbackPage,
	})
	app.Do(http.MethodPost, "/"+locked.Code, harness.Fields{}).Expect(http.StatusMethodNotAllowed)
	support.TryPassword(app.Client, locked.Code, "sesame").ExpectRedirect(support.SomePage)
	app.Visit(locked.Code).ExpectRedirect(fallbackPage)
}

const allowApps = "--allow-schemes=mailto,TEL:,myapp://,ftp"

func TestOnlyTheOperatorsSchemesLeadToApps(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, allowApps)
	for typed, want := range map[string]string{
		"mailto:pat@example.com?subject=Hi there": "mailto:pat@example.com?subject=Hi%20there", "tel:5550100": "tel:5550100",
		" MyApp://product/é ": "MyApp://product/%C3%A9", "myapp:///open": "myapp:///open",
	} {
		link := pat.Shorten(typed)
		app.Visit(link.Code).ExpectRedirect(want)
		require.Equal(t, []string{want}, support.Shown(app.Visit(link.Code+"+").Expect(http.StatusOK).HTML(), "#destination"))
	}
	for typed, says := range map[string]string{
		"javascript:alert(1)": "mailto, tel, myapp and ftp", "otherapp://x": "otherapp:", "tel:": "nothing after", "tel:1\n2": "control",
	} {
		require.Contains(t, pat.Create(harness.Fields{"long_url": typed}).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), says)
	}
	require.Equal(t, "https://example.com:8080/a", pat.Shorten("example.com:8080/a").LongURL)

	files, root := pat.Shorten("ftp://files.example.net/a"), app.Admin("root@example.com")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "example.net", "Malware"))
	app.Visit(files.Code).Expect(http.StatusForbidden)
	support.ExpectUnsafe(pat, "ftp://pat@files.example.net/b")
	scam := pat.Shorten("tel:5550199")
	support.DecideOn(root, scam, "block_host").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	support.DecideOn(root, scam, "block_link").Expect(http.StatusOK)
	support.ExpectUnsafe(app.User("sam@example.com"), "tel:5550199")
	require.Contains(t, app.SignIn(root).Open("/admin/blocklist/refused").Expect(http.StatusOK).Body, "tel:5550199")

	_, strict := support.StartPremium(t)
	strict.Create(harness.Fields{"long_url": "tel:5550100"}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	for _, scheme := range []string{"javascript", "DATA:", "file", "blob", "tel,vbscript", "my app"} {
		_, err := config.Parse("--allow-schemes=" + scheme)
		require.ErrorContains(t, err, "TERSE_ALLOW_SCHEMES", scheme)
	}
}

func TestAnAppLinkWithAWebPageOffersBoth(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, allowApps)
	link := support.Controlled(pat, harness.Fields{
		"web_url": fallbackPage, "rules": []harness.Fields{{"systems": []string{"iOS"}, "url": `myapp://item/"><b>`}},
	})
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	page := app.WithHeader("User-Agent", support.IPhoneAgent).Visit(link.Code).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{`myapp://item/"><b>`, fallbackPage},
		[]string{page.Find("#app").AttrOr("href", ""), page.Find("#web").AttrOr("href", "")})
	pat.AwaitClicks(link.Code, 2)

	pat.Edit(link.Code, harness.Fields{"long_url": "myapp://home"}).Expect(http.StatusOK)
	app.WithHeader("User-Agent", support.Unfurler).Visit(link.Code).ExpectRedirect(fallbackPage)
	deep := support.Controlled(pat, harness.Fields{
		"long_url": "myapp://open", "web_url": support.SomePage, "forward_path": true, "track_conversions": true,
	})
	page = app.Visit(deep.Code + "/item/5").Expect(http.StatusOK).HTML()
	require.Regexp(t, `^myapp://open/item/5\?terse_id=`, page.Find("#app").AttrOr("href", ""))
	require.Regexp(t, "^"+support.SomePage+`/item/5\?terse_id=`, page.Find("#web").AttrOr("href", ""))
	require.Equal(t, "tel:+15550100", support.Controlled(pat, harness.Fields{
		"long_url": "tel:+15550100", "utm": harness.Fields{"source": "news"},
	}).LongURL)
	pat.Edit(link.Code, harness.Fields{"web_url": "tel:1"}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	pat.Edit(link.Code, harness.Fields{"web_url": "http://127.0.0.1/"}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, fallbackPage, "Phishing"))
	app.Visit(link.Code).Expect(http.StatusForbidden)
}

func TestBrowserWithoutTheAppGoesOnToTheWeb(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<!DOCTYPE html><h1>On the web</h1>")
	}))
	t.Cleanup(site.Close)
	_, pat := support.StartPremium(t, allowApps, support.AllowPrivate)
	browser := harness.NewBrowser(t)
	browser.Open(support.Controlled(pat, harness.Fields{"long_url": "myapp://home", "web_url": site.URL}).ShortURL)
	browser.AwaitText("h1", "On the web")
}

func TestAnUnknownNameOffersToBeCreatedOnlyWhereItsVisitorMayBeAMember(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	offer := func(visitor *harness.Client, name string) string {
		answer := visitor.Visit(name).Expect(http.StatusNotFound)
		require.Empty(t, answer.Header.Values("Set-Cookie"))
		return answer.HTML().Find("#create-link").AttrOr("href", "")
	}
	custom := support.VisitorOf(app, support.CustomHost)
	require.Empty(t, offer(app.Client, "wiki"))
	require.Empty(t, offer(custom, "no%20name"))
	address := offer(custom, "team/wiki")
	require.Contains(t, app.NewSession().Get(address).Expect(http.StatusSeeOther).Location, "/login")
	app.SignIn(app.User("outsider@example.com")).Get(address).Expect(http.StatusForbidden)

	// An editor who is in a workspace of their own is asked to switch first.
	sam := app.User("sam@example.com")
	support.JoinTeam(t, app, pat, sam, "editor")
	session := app.SignIn(sam)
	session.Submit(fmt.Sprintf("/app/workspaces/%d/switch", sam.Actor.WorkspaceID), nil).Expect(http.StatusSeeOther)
	builder := support.LandOn(session, support.SendForm(t, session, session.Open(address).HTML(), "main form", nil))
	support.SendForm(t, session, builder, "#new", url.Values{"long_url": {support.SomePage}}).Expect(http.StatusSeeOther)
	custom.Visit("team/wiki").ExpectRedirect(support.SomePage)

	app.MustRun("site", "set", "--purpose", "organisation")
	harness.Eventually(t, true, func() bool { return offer(app.Client, "wiki") != "" })
	require.Equal(t, "wiki", support.InputValue(session.Open(offer(app.Client, "wiki")).HTML(), "#custom_alias"))
}
