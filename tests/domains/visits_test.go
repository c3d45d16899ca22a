package tests

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

func TestEachDomainHasItsOwnAliases(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t, sameHost)
	holdDomain(t, user, dns, customHost)
	holdDomain(t, user, dns, "other.example.org")
	visitor := visitorOf(app, customHost)
	user.Alias("guide", numberedPage(1))
	link := aliasOn(user, customHost, "guide", numberedPage(2))
	askForAliasOn(user, customHost, "GUIDE", somePage).Expect(http.StatusConflict)

	app.Visit("guide").ExpectRedirect(numberedPage(1))
	visitor.Visit("guide").ExpectRedirect(numberedPage(2))
	visitorOf(app, "GO.example.org.:8443").Visit("Guide").ExpectRedirect(numberedPage(2))
	visitorOf(app, "other.example.org").Visit("guide").Expect(http.StatusNotFound)
	harness.Eventually(t, 2, func() int { return user.Get(onCustomHost("guide")).Link().Clicks })
	require.Equal(t, 1, user.Link("guide").Clicks)
	require.Equal(t, numberedPage(2), extractURL(app, link.ShortURL).Link().LongURL)
	require.Equal(t, []harness.Link{user.Get(onCustomHost("guide")).Link()}, user.List("domain="+customHost).Items)

	generated := user.Create(harness.Fields{"long_url": somePage, "domain": customHost}).Expect(http.StatusCreated).Link()
	user.Create(harness.Fields{"long_url": somePage, "domain": customHost}).Expect(http.StatusOK)
	app.Visit(generated.Code).Expect(http.StatusNotFound)
	visitor.Visit(user.Shorten(somePage).Code).Expect(http.StatusNotFound)
	user.Create(harness.Fields{"long_url": link.ShortURL}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")

	require.Contains(t, user.Edit("guide", harness.Fields{"domain": customHost}).Expect(http.StatusUnprocessableEntity).Body, "cannot move")
	user.Do(http.MethodPatch, onCustomHost("guide"), harness.Fields{"custom_alias": "manual"}).Expect(http.StatusOK)
	user.Delete("guide").Expect(http.StatusNoContent)
	app.Visit("manual").Expect(http.StatusNotFound)
	moveToTier(t, app, user, "free")
	visitor.Visit("manual").ExpectRedirect(numberedPage(2))
}

func TestADomainServesOnlyVisits(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	holdDomain(t, user, dns, customHost)
	link := aliasOn(user, customHost, "guide", somePage)
	signedIn := app.SignIn(user).WithHeader("Authorization", "Bearer "+user.Key).WithHeader("Host", customHost)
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
	sendReport(app, link.ShortURL, "phishing", "").Expect(http.StatusSeeOther)
	require.Equal(t, 1, countRows(t, app, "reports"))
}

func TestADomainSendsOtherVisitsWhereItsOwnerChose(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	domain, visitor := holdDomain(t, user, dns, customHost), visitorOf(app, customHost)
	set := func(fields harness.Fields) *harness.Response { return user.Do(http.MethodPatch, domain.path(), fields) }
	for _, refused := range []string{"javascript:alert(1)", "http://localhost/", "https://" + customHost + "/loop"} {
		require.Contains(t, set(harness.Fields{"root_url": refused}).Expect(http.StatusUnprocessableEntity).Body, "root_url", refused)
	}
	const home, lost = "https://home.example.net/", "https://lost.example.net/"
	set(harness.Fields{"root_url": home, "not_found_url": lost}).Expect(http.StatusOK)
	require.Equal(t, "no-store", visitor.Get("/").ExpectRedirect(home).Header.Get("Cache-Control"))
	visitor.Visit("nothing").ExpectRedirect(lost)
	app.Visit("nothing").Expect(http.StatusNotFound)
	aliasOn(user, customHost, "ended", somePage)
	user.Do(http.MethodDelete, onCustomHost("ended"), nil).Expect(http.StatusNoContent)
	visitor.Visit("ended").Expect(http.StatusGone)

	app.MustRun("block", "add", "lost.example.net")
	app.Clock.Advance(time.Minute)
	awaitLocation(t, visitor, "nothing", "")
	require.Equal(t, home, domainIn(set(harness.Fields{"not_found_url": nil})).Root)
	require.Empty(t, domainIn(user.Get(domain.path())).NotFound)
	require.Contains(t, set(harness.Fields{"not_found_url": lost}).Expect(http.StatusUnprocessableEntity).Body, "blocked")

	visitor.Get("/").ExpectRedirect(home)
	suspendUser(app.Admin("root@example.com"), user).Expect(http.StatusOK)
	awaitLocation(t, visitor, "", "")
}

func TestDomainsStayApartInRedisAndReachEveryNode(t *testing.T) {
	t.Parallel()
	first, user, dns := startWithDNS(t, "--redis-url=redis://"+harness.StartRedis(t, "").Address())
	second := first.Another()
	awaitRedis(t, first, second)
	domain, visitor := holdDomain(t, user, dns, customHost), visitorOf(second, customHost)
	user.Do(http.MethodPatch, domain.path(), harness.Fields{"root_url": somePage}).Expect(http.StatusOK)
	awaitLocation(t, visitor, "", somePage)

	visitor.Visit("guide").Expect(http.StatusNotFound)
	user.Alias("guide", numberedPage(1))
	aliasOn(user, customHost, "guide", numberedPage(2))
	second.Visit("guide").ExpectRedirect(numberedPage(1))
	visitor.Visit("guide").ExpectRedirect(numberedPage(2))
	third := first.Another("--role=app") // This role does not warm its cache.
	require.Equal(t, numberedPage(2), extractURL(third, customHost+"/guide").Link().LongURL)
	require.Equal(t, numberedPage(1), extractURL(third, "guide").Link().LongURL)

	user.Do(http.MethodPatch, onCustomHost("guide"), harness.Fields{"long_url": numberedPage(3)}).Expect(http.StatusOK)
	awaitLocation(t, visitor, "guide", numberedPage(3))
	holdDomain(t, first.Premium("buyer@example.com"), dns, customHost)
	awaitVisitStatus(t, visitor, "guide", http.StatusGone)
	extractURL(first.Another("--role=app"), customHost+"/guide").Expect(http.StatusGone)
	second.Visit("guide").ExpectRedirect(numberedPage(1))
}

func TestADomainsLinksArePurgedFromTheEdge(t *testing.T) {
	t.Parallel()
	cloudflare := fakes.NewCloudflare(t)
	app, user, dns := startWithDNS(t, "--edge-lifetime=5m",
		"--cloudflare-url="+cloudflare.URL, "--cloudflare-zone="+fakes.CloudflareZone, "--cloudflare-token="+fakes.CloudflareToken)
	holdDomain(t, user, dns, customHost)
	user.Alias("guide", somePage)
	aliasOn(user, customHost, "guide", somePage)
	slugTag := func(visitor *harness.Client) []string {
		return strings.Split(visitor.Visit("guide").ExpectRedirect(somePage).Header.Get("Cache-Tag"), ",")[2:]
	}
	own, custom := slugTag(app.Client), slugTag(visitorOf(app, customHost))

	user.Do(http.MethodPatch, onCustomHost("guide"), harness.Fields{"long_url": numberedPage(1)}).Expect(http.StatusOK)
	harness.Eventually(t, true, func() bool {
		app.Clock.Advance(time.Second)
		return cloudflare.Purged(custom)
	})
	require.False(t, cloudflare.Purged(own))
}

func TestADomainsLinksOutliveADowngradeButGetNoCompany(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	holdDomain(t, user, dns, customHost)
	aliasOn(user, customHost, "guide", somePage)
	app.MustRun("user", "set", user.Email, "--tier", "free")
	require.Contains(t, askForAliasOn(user, customHost, "more", somePage).Expect(http.StatusForbidden).Body, "no custom domains")
	visitorOf(app, customHost).Visit("guide").ExpectRedirect(somePage)
}

func TestADomainsDestinationIsClearedWhenItTurnsBad(t *testing.T) {
	t.Parallel()
	google := fakes.NewWebRisk(t)
	app, user, dns := startWithDNS(t, google.Flags()...)
	domain := holdDomain(t, user, dns, customHost)
	user.Do(http.MethodPatch, domain.path(), harness.Fields{"root_url": somePage, "not_found_url": numberedPage(1)}).Expect(http.StatusOK)
	google.List(somePage, "MALWARE")
	app.Clock.Advance(2 * time.Minute)
	awaitLocation(t, visitorOf(app, customHost), "", "")
	visitorOf(app, customHost).Visit("unknown").ExpectRedirect(numberedPage(1))
	require.Contains(t, user.Get("/v1/notices").Body, "no longer accepts "+somePage)
}
