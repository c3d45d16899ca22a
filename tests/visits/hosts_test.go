package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestAHostBeneathACustomDomainServesNothingOfTheMainOne(t *testing.T) {
	t.Parallel()
	app, pat, dns := startWithDNS(t, sameHost)
	app.Premium("rival@example.com").Alias("drinks", numberedPage(1))
	addDomain(pat, "unproven.example.org")
	holdDomain(t, pat, dns, customHost)
	holdDomain(t, pat, dns, "inner."+customHost)
	aliasOn(pat, customHost, "drinks", numberedPage(2))
	aliasOn(pat, "inner."+customHost, "drinks", numberedPage(3))

	for _, host := range []string{"www." + customHost, "WWW.Go.example.org.:8443", "a.b." + customHost, "www.inner." + customHost} {
		for _, path := range []string{"/drinks", "/drinks+", "/", "/login", "/url-extractor?short_url=drinks"} {
			require.Empty(t, visitorOf(app, host).Get(path).Expect(http.StatusNotFound).Header.Values("Set-Cookie"), host+path)
		}
		visitorOf(app, host).Get("/readyz").Expect(http.StatusOK)
	}
	visitorOf(app, "inner."+customHost).Visit("drinks").ExpectRedirect(numberedPage(3))
	for _, host := range []string{"example.org", "lo" + customHost, "www.unproven.example.org", "www.s.example.com"} {
		visitorOf(app, host).Visit("drinks").ExpectRedirect(numberedPage(1))
	}
}

func TestTheOwnHostOutranksACustomDomainAboveIt(t *testing.T) {
	t.Parallel()
	app, pat, dns := startWithDNS(t, sameHost)
	holdDomain(t, pat, dns, "example.com")
	pat.Alias("drinks", "https://example.net/")
	for _, host := range []string{"s.example.com", "S.example.com.:443"} {
		visitorOf(app, host).Visit("drinks").ExpectRedirect("https://example.net/")
	}
	for _, host := range []string{"www.example.com", "www.s.example.com"} {
		visitorOf(app, host).Visit("drinks").Expect(http.StatusNotFound)
	}
}

func TestTheOwnHostIsNoDestinationWithOrWithoutWWW(t *testing.T) {
	t.Parallel()
	for own, twin := range map[string]string{"s.example.com": "WWW.s.example.com.", "www.s.example.com": "s.example.com"} {
		_, pat := startPremium(t, "--base-url=https://"+own)
		loop := "https://" + twin + "/loop"
		for _, fields := range []harness.Fields{{"long_url": loop}, {"long_url": somePage, "fallback_url": loop}} {
			require.Contains(t, pat.Create(fields).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination"), "own addresses")
		}
		pat.Shorten("https://blog.s.example.com/")
	}
}
