package domains

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestEachDomainHasItsOwnAliases(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t, support.SameHost)
	support.HoldDomain(t, user, dns, support.CustomHost)
	support.HoldDomain(t, user, dns, "other.example.org")
	visitor := support.VisitorOf(app, support.CustomHost)
	user.Alias("guide", support.NumberedPage(1))
	link := support.AliasOn(user, support.CustomHost, "guide", support.NumberedPage(2))
	support.AskForAliasOn(user, support.CustomHost, "GUIDE", support.SomePage).Expect(http.StatusConflict)

	app.Visit("guide").ExpectRedirect(support.NumberedPage(1))
	visitor.Visit("guide").ExpectRedirect(support.NumberedPage(2))
	support.VisitorOf(app, "GO.example.org.:8443").Visit("Guide").ExpectRedirect(support.NumberedPage(2))
	support.VisitorOf(app, "other.example.org").Visit("guide").Expect(http.StatusNotFound)
	harness.Eventually(t, 2, func() int { return user.Get(support.OnCustomHost("guide")).Link().Clicks })
	require.Equal(t, 1, user.Link("guide").Clicks)
	require.Equal(t, support.NumberedPage(2), support.ExtractURL(app, link.ShortURL).Link().LongURL)
	require.Equal(t, []harness.Link{user.Get(support.OnCustomHost("guide")).Link()}, user.List("domain="+support.CustomHost).Items)

	generated := user.Create(harness.Fields{"long_url": support.SomePage, "domain": support.CustomHost}).Expect(http.StatusCreated).Link()
	user.Create(harness.Fields{"long_url": support.SomePage, "domain": support.CustomHost}).Expect(http.StatusOK)
	app.Visit(generated.Code).Expect(http.StatusNotFound)
	visitor.Visit(user.Shorten(support.SomePage).Code).Expect(http.StatusNotFound)
	user.Create(harness.Fields{"long_url": link.ShortURL}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")

	require.Contains(t, user.Edit("guide", harness.Fields{"domain": support.CustomHost}).Expect(http.StatusConflict).Body,
		"taken by your link")
	user.Do(http.MethodPatch, support.OnCustomHost("guide"), harness.Fields{"custom_alias": "manual"}).Expect(http.StatusOK)
	user.Delete("guide").Expect(http.StatusNoContent)
	app.Visit("manual").Expect(http.StatusNotFound)
	support.MoveToTier(t, app, user, "free")
	visitor.Visit("manual").ExpectRedirect(support.NumberedPage(2))
}

func TestADomainServesOnlyVisits(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	link := support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	signedIn := app.SignIn(user).WithHeader("Authorization", "Bearer "+user.Key).WithHeader("Host", support.CustomHost)
	for _, path := range []string{"/", "/login", "/app/links", "/admin", "/report", "/v1/me", "/v1/docs", "/url-extractor?short_url=guide"} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			answer := signedIn.Do(method, path, nil).Expect(http.StatusNotFound)
			require.Empty(t, answer.Header.Values("Set-Cookie"), path)
			require.NotContains(t, answer.Body, "/app/", path)
		}
	}

	preview := signedIn.Visit("guide+").Expect(http.StatusOK).HTML()
	signedIn.Get(preview.Find("link[rel=stylesheet]").AttrOr("href", "")).Expect(http.StatusOK)
	require.Equal(t, link.ShortURL, app.Get(preview.Find("#report").AttrOr("href", "")).HTML().Find("#link").AttrOr("value", ""))
	support.SendReport(app, link.ShortURL, "phishing", "").Expect(http.StatusSeeOther)
	require.Equal(t, 1, support.CountRows(t, app, "reports"))
}

func TestADomainSendsOtherVisitsWhereItsOwnerChose(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	domain, visitor := support.HoldDomain(t, user, dns, support.CustomHost), support.VisitorOf(app, support.CustomHost)
	set := func(fields harness.Fields) *harness.Response { return user.Do(http.MethodPatch, domain.Path(), fields) }
	for _, refused := range []string{"javascript:alert(1)", "http://localhost/", "https://" + support.CustomHost + "/loop"} {
		require.Contains(t, set(harness.Fields{"root_url": refused}).Expect(http.StatusUnprocessableEntity).Body, "root_url", refused)
	}
	const home, lost = "https://home.example.net/", "https://lost.example.net/"
	set(harness.Fields{"root_url": home, "not_found_url": lost}).Expect(http.StatusOK)
	require.Equal(t, "no-store", visitor.Get("/").ExpectRedirect(home).Header.Get("Cache-Control"))
	visitor.Visit("nothing").ExpectRedirect(lost)
	app.Visit("nothing").Expect(http.StatusNotFound)
	support.AliasOn(user, support.CustomHost, "ended", support.SomePage)
	user.Do(http.MethodDelete, support.OnCustomHost("ended"), nil).Expect(http.StatusNoContent)
	visitor.Visit("ended").Expect(http.StatusGone)

	app.MustRun("block", "add", "lost.example.net")
	app.Clock.Advance(time.Minute)
	awaitLocation(t, visitor, "nothing", "")
	require.Equal(t, home, support.DomainIn(set(harness.Fields{"not_found_url": nil})).Root)
	require.Empty(t, support.DomainIn(user.Get(domain.Path())).NotFound)
	require.Contains(t, set(harness.Fields{"not_found_url": lost}).Expect(http.StatusUnprocessableEntity).Body, "blocked")

	visitor.Get("/").ExpectRedirect(home)
	support.SuspendUser(app.Admin("root@example.com"), user).Expect(http.StatusOK)
	awaitLocation(t, visitor, "", "")
}

func TestDomainsStayApartInRedisAndReachEveryNode(t *testing.T) {
	t.Parallel()
	first, user, dns := support.StartWithDNS(t, "--redis-url=redis://"+harness.StartRedis(t, "").Address())
	second := first.Another()
	support.AwaitRedis(t, first, second)
	domain, visitor := support.HoldDomain(t, user, dns, support.CustomHost), support.VisitorOf(second, support.CustomHost)
	user.Do(http.MethodPatch, domain.Path(), harness.Fields{"root_url": support.SomePage}).Expect(http.StatusOK)
	awaitLocation(t, visitor, "", support.SomePage)

	visitor.Visit("guide").Expect(http.StatusNotFound)
	user.Alias("guide", support.NumberedPage(1))
	support.AliasOn(user, support.CustomHost, "guide", support.NumberedPage(2))
	second.Visit("guide").ExpectRedirect(support.NumberedPage(1))
	visitor.Visit("guide").ExpectRedirect(support.NumberedPage(2))
	third := first.Another("--role=app") // This role does not warm its cache.
	require.Equal(t, support.NumberedPage(2), support.ExtractURL(third, support.CustomHost+"/guide").Link().LongURL)
	require.Equal(t, support.NumberedPage(1), support.ExtractURL(third, "guide").Link().LongURL)

	user.Do(http.MethodPatch, support.OnCustomHost("guide"), harness.Fields{"long_url": support.NumberedPage(3)}).Expect(http.StatusOK)
	awaitLocation(t, visitor, "guide", support.NumberedPage(3))
	support.HoldDomain(t, first.Premium("buyer@example.com"), dns, support.CustomHost)
	support.AwaitVisitStatus(t, visitor, "guide", http.StatusGone)
	support.ExtractURL(first.Another("--role=app"), support.CustomHost+"/guide").Expect(http.StatusGone)
	second.Visit("guide").ExpectRedirect(support.NumberedPage(1))
}

func TestADomainsLinksArePurgedFromTheEdge(t *testing.T) {
	t.Parallel()
	cloudflare := fakes.NewCloudflare(t)
	app, user, dns := support.StartWithDNS(t, "--edge-lifetime=5m",
		"--cloudflare-url="+cloudflare.URL, "--cloudflare-zone="+fakes.CloudflareZone, "--cloudflare-token="+fakes.CloudflareToken)
	support.HoldDomain(t, user, dns, support.CustomHost)
	user.Alias("guide", support.SomePage)
	support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	slugTag := func(visitor *harness.Client) []string {
		return strings.Split(visitor.Visit("guide").ExpectRedirect(support.SomePage).Header.Get("Cache-Tag"), ",")[2:]
	}
	own, custom := slugTag(app.Client), slugTag(support.VisitorOf(app, support.CustomHost))

	user.Do(http.MethodPatch, support.OnCustomHost("guide"), harness.Fields{"long_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	harness.Eventually(t, true, func() bool {
		app.Clock.Advance(time.Second)
		return cloudflare.Purged(custom)
	})
	require.False(t, cloudflare.Purged(own))
}

func TestADomainsLinksOutliveADowngradeButGetNoCompany(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	app.MustRun("user", "set", user.Email, "--tier", "free")
	require.Contains(t, support.AskForAliasOn(user, support.CustomHost, "more", support.SomePage).Expect(http.StatusForbidden).Body,
		"no custom domains")
	support.VisitorOf(app, support.CustomHost).Visit("guide").ExpectRedirect(support.SomePage)
}

func TestADomainsDestinationIsClearedWhenItTurnsBad(t *testing.T) {
	t.Parallel()
	google := fakes.NewWebRisk(t)
	app, user, dns := support.StartWithDNS(t, google.Flags()...)
	domain := support.HoldDomain(t, user, dns, support.CustomHost)
	user.Do(http.MethodPatch, domain.Path(), harness.Fields{"root_url": support.SomePage, "not_found_url": support.NumberedPage(1)}).
		Expect(http.StatusOK)
	google.List(support.SomePage, "MALWARE")
	app.Clock.Advance(2 * time.Minute)
	awaitLocation(t, support.VisitorOf(app, support.CustomHost), "", "")
	support.VisitorOf(app, support.CustomHost).Visit("unknown").ExpectRedirect(support.NumberedPage(1))
	require.Contains(t, user.Get("/v1/notices").Body, "no longer accepts "+support.SomePage)
}
