package tests

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestADomainIsVerifiedOnlyByItsOwnRecord(t *testing.T) {
	t.Parallel()
	_, user, dns := startWithDNS(t, sameHost)
	domain := addDomain(user, " https://Go.Example.org/ ")
	require.Equal(t, customHost, domain.Host)
	proof, pointer := domain.Records[0], domain.Records[1]
	require.Equal(t, []string{"TXT", "_terse." + customHost}, []string{proof.Type, proof.Name})
	require.Equal(t, []string{"CNAME", customHost, "s.example.com"}, []string{pointer.Type, pointer.Name, pointer.Value})

	require.False(t, domainIn(askToVerify(user, domain)).Verified)
	dns.SetTXT(proof.Name, proof.Value+"x")
	require.False(t, domainIn(askToVerify(user, domain)).Verified)
	require.Contains(t, askForAliasOn(user, customHost, "early", somePage).Expect(http.StatusUnprocessableEntity).Body, "not verified yet")

	dns.SetTXT(proof.Name, "v=spf1 -all", proof.Value)
	dns.Fail(true)
	require.Contains(t, askToVerify(user, domain).Expect(http.StatusServiceUnavailable).Body, "DNS gave no answer")
	dns.Fail(false)
	require.True(t, domainIn(askToVerify(user, domain)).Verified)
	require.Equal(t, "https://"+customHost+"/early", aliasOn(user, customHost, "early", somePage).ShortURL)
}

func TestADomainIsVerifiedUnasked(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	domain := addDomain(user, customHost)
	domain.publish(dns)
	harness.Eventually(t, true, func() bool {
		app.Clock.Advance(time.Minute)
		return domainIn(user.Get(domain.path())).Verified
	})
	require.Equal(t, customHost+" is verified", inboxOf(user).Items[0].Title)
}

func TestADomainMustBeAPublicNameWithinTheTier(t *testing.T) {
	t.Parallel()
	app, user, _ := startWithDNS(t, sameHost)
	for cause, hosts := range map[string][]string{
		"domain name alone":        {"", "go.example.org/path", "go.example.org:8443", "*.example.org", "a b.org", "<b>.org", "pat@example.org"},
		"not a public domain name": {"localhost", "192.0.2.1", "printer.local", "co.uk"},
		"own domain":               {"S.example.com", "s.example.com."},
		"characters at most":       {strings.Repeat(strings.Repeat("a", 60)+".", 4) + "co.uk"},
	} {
		for _, host := range hosts {
			require.Contains(t, askForDomain(user, host).Expect(http.StatusUnprocessableEntity).Body, cause, host)
		}
	}
	require.Equal(t, "xn--bcher-kva.example.org", addDomain(user, "Bücher.example.org").Host)
	askForDomain(user, "xn--bcher-kva.example.org.").Expect(http.StatusConflict)

	require.Contains(t, requireOverQuota(askForDomain(app.User("sam@example.com"), customHost)), "no custom domains")
	answers := harness.AtOnce(12, func(i int) *harness.Response { return askForDomain(user, string(rune('a'+i))+".example.org") })
	require.Equal(t, map[int]int{http.StatusCreated: 9, http.StatusForbidden: 3}, countStatuses(answers))
}

func TestADomainGoesToWhoeverHasItsDNS(t *testing.T) {
	t.Parallel()
	app, first, dns := startWithDNS(t)
	squatter, buyer, visitor := app.Premium("squatter@example.com"), app.Premium("buyer@example.com"), visitorOf(app, customHost)
	squatted := addDomain(squatter, customHost)
	held := holdDomain(t, first, dns, customHost)
	require.False(t, domainIn(askToVerify(squatter, squatted)).Verified)
	askForAliasOn(squatter, customHost, "mine", somePage).Expect(http.StatusUnprocessableEntity)
	require.Contains(t, askForAliasOn(buyer, customHost, "mine", somePage).Expect(http.StatusUnprocessableEntity).Body, "not one of this workspace")
	aliasOn(first, customHost, "printed", somePage)
	visitor.Visit("printed").ExpectRedirect(somePage)

	bought := addDomain(buyer, customHost)
	dns.SetTXT(held.Records[0].Name, held.Records[0].Value, bought.Records[0].Value)
	require.Contains(t, askToVerify(buyer, bought).Expect(http.StatusConflict).Body, "Another workspace has verified")
	bought.publish(dns)
	require.True(t, domainIn(askToVerify(buyer, bought)).Verified)
	require.False(t, domainIn(first.Get(held.path())).Verified)
	require.Contains(t, inboxOf(first).Items[0].Title, "has passed to another workspace")
	visitor.Visit("printed").Expect(http.StatusGone)
	askForAliasOn(buyer, customHost, "printed", numberedPage(1)).Expect(http.StatusConflict)
	app.MustRun("doctor")

	held.publish(dns)
	require.True(t, domainIn(askToVerify(first, held)).Verified)
	visitor.Visit("printed").ExpectRedirect(somePage)
}

func TestADomainIsRemovedOnceItHasNoLinks(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	domain, visitor := holdDomain(t, user, dns, customHost), visitorOf(app, customHost)
	aliasOn(user, customHost, "guide", somePage)
	user.Do(http.MethodPatch, domain.path(), harness.Fields{"root_url": somePage}).Expect(http.StatusOK)
	require.Contains(t, user.Do(http.MethodDelete, domain.path(), nil).Expect(http.StatusConflict).Body, "still has 1 link")

	user.Do(http.MethodDelete, onCustomHost("guide"), nil).Expect(http.StatusNoContent)
	user.Do(http.MethodDelete, domain.path(), nil).Expect(http.StatusNoContent)
	user.Get(domain.path()).Expect(http.StatusNotFound)
	visitor.Visit("guide").Expect(http.StatusGone)
	visitor.Get("/").Expect(http.StatusNotFound)
	visitor.Get("/login").Expect(http.StatusNotFound)

	holdDomain(t, user, dns, customHost)
	aliasOn(user, customHost, "guide", numberedPage(1))
	visitor.Visit("guide").ExpectRedirect(numberedPage(1))
}

func TestADomainIsHiddenFromOtherTenants(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	domain, stranger := holdDomain(t, user, dns, customHost), app.Premium("sam@example.com")
	aliasOn(user, customHost, "guide", somePage)
	session := app.SignIn(stranger)
	for _, answer := range []*harness.Response{
		stranger.Get(domain.path()), askToVerify(stranger, domain), stranger.Do(http.MethodDelete, domain.path(), nil),
		stranger.Do(http.MethodPatch, domain.path(), harness.Fields{"root_url": somePage}),
		stranger.Get(onCustomHost("guide")), stranger.Do(http.MethodDelete, onCustomHost("guide"), nil),
		session.Get(domain.page()), session.Submit(domain.page(), url.Values{"root_url": {somePage}}),
		session.Submit(domain.page()+"/verify", nil), session.Submit(domain.page()+"/remove", nil),
	} {
		answer.Expect(http.StatusNotFound)
	}
	require.JSONEq(t, `{"items": []}`, stranger.Get("/v1/domains").Body)
	require.Contains(t, user.Get("/v1/domains").Body, customHost)
}
