package visits

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAHostBeneathACustomDomainServesNothingOfTheMainOne(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t, support.SameHost)
	app.Premium("rival@example.com").Alias("drinks", support.NumberedPage(1))
	support.AddDomain(pat, "unproven.example.org")
	support.HoldDomain(t, pat, dns, support.CustomHost)
	support.HoldDomain(t, pat, dns, "inner."+support.CustomHost)
	support.AliasOn(pat, support.CustomHost, "drinks", support.NumberedPage(2))
	support.AliasOn(pat, "inner."+support.CustomHost, "drinks", support.NumberedPage(3))

	for _, host := range []string{
		"www." + support.CustomHost, "WWW.Go.example.org.:8443", "a.b." + support.CustomHost, "www.inner." + support.CustomHost,
	} {
		for _, path := range []string{"/drinks", "/drinks+", "/", "/login", "/url-extractor?short_url=drinks"} {
			require.Empty(t, support.VisitorOf(app, host).Get(path).Expect(http.StatusNotFound).Header.Values("Set-Cookie"), host+path)
		}
		support.VisitorOf(app, host).Get("/readyz").Expect(http.StatusOK)
	}
	support.VisitorOf(app, "inner."+support.CustomHost).Visit("drinks").ExpectRedirect(support.NumberedPage(3))
	for _, host := range []string{"example.org", "lo" + support.CustomHost, "www.unproven.example.org", "www.s.example.com"} {
		support.VisitorOf(app, host).Visit("drinks").ExpectRedirect(support.NumberedPage(1))
	}
}

func TestTheOwnHostOutranksACustomDomainAboveIt(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t, support.SameHost)
	support.HoldDomain(t, pat, dns, "example.com")
	pat.Alias("drinks", "https://example.net/")
	for _, host := range []string{"s.example.com", "S.example.com.:443"} {
		support.VisitorOf(app, host).Visit("drinks").ExpectRedirect("https://example.net/")
	}
	for _, host := range []string{"www.example.com", "www.s.example.com"} {
		support.VisitorOf(app, host).Visit("drinks").Expect(http.StatusNotFound)
	}
}

func TestTheOwnHostIsNoDestinationWithOrWithoutWWW(t *testing.T) {
	t.Parallel()
	for own, otherSpelling := range map[string]string{"s.example.com": "WWW.s.example.com.", "www.s.example.com": "s.example.com"} {
		_, pat := support.StartPremium(t, "--base-url=https://"+own)
		loop := "https://" + otherSpelling + "/loop"
		for _, fields := range []harness.Fields{{"long_url": loop}, {"long_url": support.SomePage, "fallback_url": loop}} {
			require.Contains(t, pat.Create(fields).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination"), "own addresses")
		}
		pat.Shorten("https://blog.s.example.com/")
	}
}
