package visits

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/slugs"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestNamesHoldSlashesAndDots(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for i, name := range []string{
		"docs/install", "docs", "v1.2", "report.pdf", "app.js", "static.zip/a", "a.b/c.d/é", "Über/ÜNS", strings.Repeat("x/", 63) + "xx",
	} {
		link := pat.Alias(name, support.NumberedPage(i))
		require.NotContains(t, link.ShortURL, "%2F")
		for _, path := range []string{link.ShortURL, link.ShortURL + "/", link.ShortURL + ").", app.URL + "/" + strings.ToUpper(name)} {
			app.Get(path).ExpectRedirect(support.NumberedPage(i))
		}
		require.Contains(t, app.Get(link.ShortURL+"+").Expect(http.StatusOK).Body, support.NumberedPage(i))
		require.Equal(t, name, pat.Link(name).Code)
		for _, typed := range []string{link.ShortURL, strings.TrimPrefix(link.ShortURL, "http://"), name} {
			require.Contains(t, support.ExtractURL(app, typed).Expect(http.StatusOK).Body, support.NumberedPage(i))
		}
	}
	app.Visit("docs/other").Expect(http.StatusNotFound)
	pat.Delete("docs/install").Expect(http.StatusNoContent)
	app.Visit("docs/install").Expect(http.StatusGone)

	for name, says := range map[string]string{
		"/a": "begin or end with /", "a/": "begin or end with /", "a//b": "two in a row", ".a": "dot", "a./b": "dot", "a/..": "dot",
		".well-known/x": "dot", "app/x": `"app" is reserved`, "V1/x": "reserved", "robots.txt": "reserved", "Favicon.ico/x": "reserved",
		"yourls-api.php": "reserved", `a\b`: "letters",
	} {
		require.Contains(t, support.AskForAlias(pat, name).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), says, name)
	}
	support.SetSite(app.Admin("root@example.com"), harness.Fields{"reserved_names": []string{"jobs"}})
	support.AskForAlias(pat, "Jobs/apply").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	app.MustRun("doctor")
}

func TestAFirstSegmentBelongsToOneWorkspaceUntilAnAdminReleasesIt(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam, root := app.Premium("sam@example.com"), app.Admin("root@example.com")
	code := pat.Shorten(support.SomePage).Code
	pat.Alias("acme", support.SomePage)
	pat.Alias("shop/a", support.SomePage)
	pat.Alias("shop/b", support.SomePage)
	renamed := sam.Shorten(support.SomePage)
	for _, name := range []string{"acme/offer", "ACME/a/b", "shop", "Shop/c", strings.ToLower(code) + "/x"} {
		support.AskForAlias(sam, name).ExpectProblem(http.StatusConflict, "alias-taken")
		sam.Edit(renamed.Code, harness.Fields{"custom_alias": name}).ExpectProblem(http.StatusConflict, "alias-taken")
		require.Len(t, support.ImportFile(t, sam, "url,code\n"+support.SomePage+","+name+"\n").Skipped, 1, name)
	}
	sam.Alias("acme.com", support.SomePage)
	sam.Alias("shops/a", support.SomePage)
	pat.Alias("acme/offer", support.SomePage)

	for _, name := range []string{"shop/a", "shop/b"} {
		support.AskForAlias(sam, "shop").ExpectProblem(http.StatusConflict, "alias-taken")
		pat.Delete(name).Expect(http.StatusNoContent)
		support.AskForAlias(sam, "shop").ExpectProblem(http.StatusConflict, "alias-taken")
		require.NoError(t, app.Server.Moderation.Release(t.Context(), root.Actor, name))
	}
	sam.Alias("shop", support.SomePage)
}

func TestOnlyOneOfTwoWorkspacesGetsASegmentThatBothAskForAtOnce(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	for round := range 20 {
		answers, segment := make([]*harness.Response, 2), fmt.Sprint("race", round)
		var askers sync.WaitGroup
		askers.Go(func() { answers[0] = support.AskForAlias(pat, segment+"/a") })
		askers.Go(func() { answers[1] = support.AskForAlias(sam, segment+[]string{"", "/b"}[round%2]) })
		askers.Wait()
		require.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusConflict: 1}, support.CountStatuses(answers))
	}
}

func forwarding(user *harness.User, alias, to string) harness.Link {
	return support.Controlled(user, harness.Fields{"long_url": to, "custom_alias": alias, "forward_path": true})
}

func TestAPathIsForwardedFromTheLongestNameAndNeverLeavesItsDestination(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--no-rate-limits")
	forwarding(pat, "docs", "https://example.com/base/?v=1#top")
	forwarding(pat, "docs/api", "https://api.example.com")
	forwarding(pat, "é", "https://example.com/e")
	pat.Alias("docs/faq", support.SomePage)
	pat.Alias("plain", support.SomePage)
	base := func(rest string) string { return "https://example.com/base" + rest + "?v=1#top" }
	for path, want := range map[string]string{
		"docs": base("/"), "docs/": base("/"), "DOCS/A/b": base("/A/b"), "docs/a/": base("/a/"), "docs/a?x=1": base("/a"),
		"docs/faq": support.SomePage, "docs/faq/more": base("/faq/more"), "docs/apis": base("/apis"),
		"docs/api/v2": "https://api.example.com/v2", "%C3%A9/%C3%BC": "https://example.com/e/%C3%BC",
		"docs/Go_(game)": base("/Go_(game)"), "docs/C++": base("/C++"), "docs/a%2B": base("/a%2B"), "docs/a..b": base("/a..b"),
		"docs/a%2Fb%3F%23%20": base("/a%2Fb%3F%23%20"), "docs/%0D%0AX:%20y": base("/%0D%0AX:%20y"), "docs%2Fa": base("/a"),
		"docs/api//evil.example": "https://api.example.com//evil.example", "docs/api/@evil.example": "https://api.example.com/@evil.example",
		"docs/api/%5Cevil.example": "https://api.example.com/%5Cevil.example",
	} {
		require.Equal(t, want, app.Visit(path).Location, path)
		var extracted struct {
			URL string `json:"long_url"`
		}
		support.ExtractURL(app, app.URL+"/"+path).Expect(http.StatusOK).Decode(&extracted)
		require.Equal(t, want, extracted.URL, path)
	}
	for _, path := range []string{
		"plain/a", "docs/../x", "docs/a/../../x", "docs/%2e%2E/x", "docs/..%2Fx", "docs/..%5Cx", "docs/..;/x", "docs/a/..",
		"docs/" + strings.Repeat("a", 9000),
	} {
		app.Visit(path).Expect(http.StatusNotFound)
	}
	preview := app.Visit("docs/a%20b+").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{base("/a%20b")}, support.Shown(preview, "#destination"))
	require.Equal(t, "/docs/a%20b", preview.Find("a.accent").AttrOr("href", ""))
	pat.AwaitClicks("é", 1)

	pat.Alias("docs/a", support.NumberedPage(1))
	app.Visit("docs/a").ExpectRedirect(support.NumberedPage(1))
	pat.Edit("docs", harness.Fields{"forward_path": false}).Expect(http.StatusOK)
	app.Visit("docs/b").Expect(http.StatusNotFound)
}

func TestAForwardedPathPassesThroughItsLinksControls(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	support.Controlled(pat, harness.Fields{
		"custom_alias": "go", "long_url": "https://example.com", "forward_path": true, "forward_query": true, "password": "sesame",
		"max_clicks": 2, "fallback_url": fallbackPage, "rules": []harness.Fields{{"systems": []string{"iOS"}, "url": "https://ios.example/"}},
	})
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "example.com/bad", "Phishing"))
	for _, path := range []string{"go/bad/kit", "go/%62ad", "go//bad", "go/./bad", "go/bad+"} {
		require.NotContains(t, support.TryPassword(app.Client, path, "sesame").Expect(http.StatusForbidden).Body, "example.com/bad", path)
	}
	form := app.Visit("go/a%2Fb?x=1").Expect(http.StatusOK)
	require.Equal(t, "/go/a%2Fb?x=1", form.HTML().Find("form").AttrOr("action", ""))
	support.TryPassword(app.Client, "go/a%2Fb?x=1", "sesame").ExpectRedirect("https://example.com/a%2Fb?x=1")
	support.TryPassword(app.WithHeader("User-Agent", support.IPhoneAgent), "go/bad", "sesame").ExpectRedirect("https://ios.example/bad")
	app.Visit("go/a").ExpectRedirect(fallbackPage)
}

func TestADeepUnknownPathIsOneLookup(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	before := app.Server.Resolver.Served()
	app.Visit(strings.Repeat("a/", 5000) + "a").Expect(http.StatusNotFound)
	require.Equal(t, before+1, app.Server.Resolver.Served())
	require.Len(t, slugs.Parents(strings.Repeat("a/", 5000)), 64, "the keys of that lookup")
	app.Visit("app/no/such/page").Expect(http.StatusNotFound)
	require.Equal(t, before+1, app.Server.Resolver.Served())
}

func TestAReportReachesTheLinkAndThePathThatItsSenderSaw(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	root, sam := app.Admin("root@example.com"), app.Premium("sam@example.com")
	disguised := forwarding(sam, support.CustomHost+"/offer", support.SomePage)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	innocent := support.AliasOn(pat, support.CustomHost, "offer", support.NumberedPage(1))
	support.AskForAlias(sam, support.CustomHost+"/more").ExpectProblem(http.StatusUnprocessableEntity, "invalid")

	form := app.Get(app.Visit(disguised.Code+"/bad/kit+").HTML().Find("#report").AttrOr("href", "")).HTML()
	support.SendReport(app, support.InputValue(form, "#link"), "phishing", "").Expect(http.StatusSeeOther)
	require.Zero(t, support.CaseOf(root, innocent).OpenReports)
	require.Contains(t, app.SignIn(root).Open(support.CasePath(disguised)).HTML().Find("#reports").Text(), support.SomePage+"/bad/kit")

	docs := forwarding(sam, "docs/old", support.NumberedPage(2))
	support.DecideOn(root, docs, "block_link").Expect(http.StatusOK)
	support.AskForAlias(sam, "docs/old/login").ExpectProblem(http.StatusConflict, "alias-taken")
	sam.Delete(docs.Code).Expect(http.StatusNoContent)
	require.Len(t, support.ImportFile(t, sam, "url,alias\n"+support.SomePage+",docs/old/login\n").Skipped, 1)
	sam.Alias("docs/new", support.SomePage)
}
