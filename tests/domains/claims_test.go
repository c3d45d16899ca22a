package domains

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestADomainIsVerifiedOnlyByItsOwnRecord(t *testing.T) {
	t.Parallel()
	_, user, dns := support.StartWithDNS(t, support.SameHost)
	domain := support.AddDomain(user, " https://Go.Example.org/ ")
	require.Equal(t, support.CustomHost, domain.Host)
	proof, pointer := domain.Records[0], domain.Records[1]
	require.Equal(t, []string{"TXT", "_terse." + support.CustomHost}, []string{proof.Type, proof.Name})
	require.Equal(t, []string{"CNAME", support.CustomHost, "s.example.com"}, []string{pointer.Type, pointer.Name, pointer.Value})

	require.False(t, support.DomainIn(support.AskToVerify(user, domain)).Verified)
	dns.SetTXT(proof.Name, proof.Value+"x")
	require.False(t, support.DomainIn(support.AskToVerify(user, domain)).Verified)
	require.Contains(t, support.AskForAliasOn(user, support.CustomHost, "early", support.SomePage).Expect(http.StatusUnprocessableEntity).Body,
		"not verified yet")

	dns.SetTXT(proof.Name, "v=spf1 -all", proof.Value)
	dns.Fail(true)
	require.Contains(t, support.AskToVerify(user, domain).Expect(http.StatusServiceUnavailable).Body, "DNS gave no answer")
	dns.Fail(false)
	require.True(t, support.DomainIn(support.AskToVerify(user, domain)).Verified)
	require.Equal(t, "https://"+support.CustomHost+"/early", support.AliasOn(user, support.CustomHost, "early", support.SomePage).ShortURL)
}

func TestADomainIsVerifiedUnasked(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	domain := support.AddDomain(user, support.CustomHost)
	domain.Publish(dns)
	harness.Eventually(t, true, func() bool {
		app.Clock.Advance(time.Minute)
		return support.DomainIn(user.Get(domain.Path())).Verified
	})
	require.Equal(t, support.CustomHost+" is verified", support.InboxOf(user).Items[0].Title)
}

func TestADomainMustBeAPublicNameWithinTheTier(t *testing.T) {
	t.Parallel()
	app, user, _ := support.StartWithDNS(t, support.SameHost)
	for cause, hosts := range map[string][]string{
		"domain name alone":        {"", "go.example.org/path", "go.example.org:8443", "*.example.org", "a b.org", "<b>.org", "pat@example.org"},
		"not a public domain name": {"localhost", "192.0.2.1", "printer.local", "co.uk"},
		"own domain":               {"S.example.com", "s.example.com."},
		"characters at most":       {strings.Repeat(strings.Repeat("a", 60)+".", 4) + "co.uk"},
	} {
		for _, host := range hosts {
			require.Contains(t, support.AskForDomain(user, host).Expect(http.StatusUnprocessableEntity).Body, cause, host)
		}
	}
	require.Equal(t, "xn--bcher-kva.example.org", support.AddDomain(user, "Bücher.example.org").Host)
	support.AskForDomain(user, "xn--bcher-kva.example.org.").Expect(http.StatusConflict)

	require.Contains(t, support.RequireOverQuota(support.AskForDomain(app.User("sam@example.com"), support.CustomHost)), "no custom domains")
	answers := harness.AtOnce(12, func(i int) *harness.Response { return support.AskForDomain(user, string(rune('a'+i))+".example.org") })
	require.Equal(t, map[int]int{http.StatusCreated: 9, http.StatusForbidden: 3}, support.CountStatuses(answers))
}

func TestADomainGoesToWhoeverHasItsDNS(t *testing.T) {
	t.Parallel()
	app, first, dns := support.StartWithDNS(t)
	squatter, buyer, visitor := app.Premium("squatter@example.com"), app.Premium("buyer@example.com"),
		support.VisitorOf(app, support.CustomHost)
	squatted := support.AddDomain(squatter, support.CustomHost)
	held := support.HoldDomain(t, first, dns, support.CustomHost)
	require.False(t, support.DomainIn(support.AskToVerify(squatter, squatted)).Verified)
	support.AskForAliasOn(squatter, support.CustomHost, "mine", support.SomePage).Expect(http.StatusUnprocessableEntity)
	require.Contains(t, support.AskForAliasOn(buyer, support.CustomHost, "mine", support.SomePage).Expect(http.StatusUnprocessableEntity).Body,
		"not one of this workspace")
	support.AliasOn(first, support.CustomHost, "printed", support.SomePage)
	visitor.Visit("printed").ExpectRedirect(support.SomePage)

	bought := support.AddDomain(buyer, support.CustomHost)
	dns.SetTXT(held.Records[0].Name, held.Records[0].Value, bought.Records[0].Value)
	require.Contains(t, support.AskToVerify(buyer, bought).Expect(http.StatusConflict).Body, "Another workspace has verified")
	bought.Publish(dns)
	require.True(t, support.DomainIn(support.AskToVerify(buyer, bought)).Verified)
	require.False(t, support.DomainIn(first.Get(held.Path())).Verified)
	require.Contains(t, support.InboxOf(first).Items[0].Title, "has passed to another workspace")
	visitor.Visit("printed").Expect(http.StatusGone)
	support.AskForAliasOn(buyer, support.CustomHost, "printed", support.NumberedPage(1)).Expect(http.StatusConflict)
	app.MustRun("doctor")

	held.Publish(dns)
	require.True(t, support.DomainIn(support.AskToVerify(first, held)).Verified)
	visitor.Visit("printed").ExpectRedirect(support.SomePage)
}

func TestADomainIsRemovedOnceItHasNoLinks(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	domain, visitor := support.HoldDomain(t, user, dns, support.CustomHost), support.VisitorOf(app, support.CustomHost)
	support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	user.Do(http.MethodPatch, domain.Path(), harness.Fields{"root_url": support.SomePage}).Expect(http.StatusOK)
	require.Contains(t, user.Do(http.MethodDelete, domain.Path(), nil).Expect(http.StatusConflict).Body, "still has 1 link")

	user.Do(http.MethodDelete, support.OnCustomHost("guide"), nil).Expect(http.StatusNoContent)
	user.Do(http.MethodDelete, domain.Path(), nil).Expect(http.StatusNoContent)
	user.Get(domain.Path()).Expect(http.StatusNotFound)
	visitor.Visit("guide").Expect(http.StatusGone)
	visitor.Get("/").Expect(http.StatusNotFound)
	visitor.Get("/login").Expect(http.StatusNotFound)

	support.HoldDomain(t, user, dns, support.CustomHost)
	support.AliasOn(user, support.CustomHost, "guide", support.NumberedPage(1))
	visitor.Visit("guide").ExpectRedirect(support.NumberedPage(1))
}

func TestADomainIsHiddenFromOtherTenants(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	domain, stranger := support.HoldDomain(t, user, dns, support.CustomHost), app.Premium("sam@example.com")
	support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	session := app.SignIn(stranger)
	for _, answer := range []*harness.Response{
		stranger.Get(domain.Path()), support.AskToVerify(stranger, domain), stranger.Do(http.MethodDelete, domain.Path(), nil),
		stranger.Do(http.MethodPatch, domain.Path(), harness.Fields{"root_url": support.SomePage}),
		stranger.Get(support.OnCustomHost("guide")), stranger.Do(http.MethodDelete, support.OnCustomHost("guide"), nil),
		session.Get(domain.Page()), session.Submit(domain.Page(), url.Values{"root_url": {support.SomePage}}),
		session.Submit(domain.Page()+"/verify", nil), session.Submit(domain.Page()+"/remove", nil),
	} {
		answer.Expect(http.StatusNotFound)
	}
	require.JSONEq(t, `{"items": []}`, stranger.Get("/v1/domains").Body)
	require.Contains(t, user.Get("/v1/domains").Body, support.CustomHost)
}
