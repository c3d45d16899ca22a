package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

const customHost = "go.example.org"

type customDomain struct {
	ID       int64
	Host     string
	Verified bool
	Records  []struct{ Type, Name, Value string }
	Root     string `json:"root_url"`
	NotFound string `json:"not_found_url"`
}

func (d customDomain) path() string { return fmt.Sprint("/v1/domains/", d.ID) }
func (d customDomain) page() string { return fmt.Sprint("/app/domains/", d.ID) }

// publish makes the domain's proof the only one for its host.
func (d customDomain) publish(dns *fakes.DNS) { dns.SetTXT(d.Records[0].Name, d.Records[0].Value) }

func startWithDNS(t *testing.T, flags ...string) (*harness.App, *harness.User, *fakes.DNS) {
	t.Helper()
	dns := fakes.StartDNS(t)
	app, user := startPremium(t, append(flags, dns.Flag())...)
	return app, user, dns
}

func askForDomain(user *harness.User, host string) *harness.Response {
	return user.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": host})
}

func addDomain(user *harness.User, host string) (added customDomain) {
	askForDomain(user, host).Expect(http.StatusCreated).Decode(&added)
	return added
}

func askToVerify(user *harness.User, domain customDomain) *harness.Response {
	return user.Do(http.MethodPost, domain.path()+"/verify", nil)
}

func domainIn(response *harness.Response) (domain customDomain) {
	response.Expect(http.StatusOK).Decode(&domain)
	return domain
}

func holdDomain(t *testing.T, user *harness.User, dns *fakes.DNS, host string) customDomain {
	t.Helper()
	domain := addDomain(user, host)
	domain.publish(dns)
	require.True(t, domainIn(askToVerify(user, domain)).Verified)
	return domain
}

func askForAliasOn(user *harness.User, host, alias, longURL string) *harness.Response {
	return user.Create(harness.Fields{"long_url": longURL, "custom_alias": alias, "domain": host})
}

func aliasOn(user *harness.User, host, alias, longURL string) harness.Link {
	return askForAliasOn(user, host, alias, longURL).Expect(http.StatusCreated).Link()
}

// onCustomHost is the name as the API's link paths take it.
func onCustomHost(name string) string { return harness.LinkPath(name) + "?domain=" + customHost }

func visitorOf(app *harness.App, host string) *harness.Client { return app.WithHeader("Host", host) }

// awaitLocation waits until a name leads somewhere or, with no location, nowhere.
func awaitLocation(t *testing.T, visitor *harness.Client, name, location string) {
	t.Helper()
	harness.Eventually(t, location, func() string { return visitor.Do(http.MethodHead, "/"+name, nil).Location })
}
