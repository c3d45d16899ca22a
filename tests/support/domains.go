package support

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

// CustomHost is the custom domain of most tests.
const CustomHost = "go.example.org"

// CustomDomain is a domain as the API gives it.
type CustomDomain struct {
	ID       int64
	Host     string
	Verified bool
	Records  []struct{ Type, Name, Value string }
	Root     string `json:"root_url"`
	NotFound string `json:"not_found_url"`
}

// Path is the domain's path in the API.
func (d CustomDomain) Path() string { return fmt.Sprint("/v1/domains/", d.ID) }

// Page is the domain's page in the dashboard.
func (d CustomDomain) Page() string { return fmt.Sprint("/app/domains/", d.ID) }

// Publish makes the domain's proof the only one for its host.
func (d CustomDomain) Publish(dns *fakes.DNS) { dns.SetTXT(d.Records[0].Name, d.Records[0].Value) }

// StartWithDNS is StartPremium with a fake DNS server.
func StartWithDNS(t *testing.T, flags ...string) (*harness.App, *harness.User, *fakes.DNS) {
	t.Helper()
	dns := fakes.StartDNS(t)
	app, user := StartPremium(t, append(flags, dns.Flag())...)
	return app, user, dns
}

// AskForDomain tries to add a domain.
func AskForDomain(user *harness.User, host string) *harness.Response {
	return user.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": host})
}

// AddDomain adds a domain, and leaves it unverified.
func AddDomain(user *harness.User, host string) (added CustomDomain) {
	AskForDomain(user, host).Expect(http.StatusCreated).Decode(&added)
	return added
}

// AskToVerify has a domain's record looked up now.
func AskToVerify(user *harness.User, domain CustomDomain) *harness.Response {
	return user.Do(http.MethodPost, domain.Path()+"/verify", nil)
}

// DomainIn requires a success, and returns the domain in it.
func DomainIn(response *harness.Response) (domain CustomDomain) {
	response.Expect(http.StatusOK).Decode(&domain)
	return domain
}

// HoldDomain adds a domain and verifies it.
func HoldDomain(t *testing.T, user *harness.User, dns *fakes.DNS, host string) CustomDomain {
	t.Helper()
	domain := AddDomain(user, host)
	domain.Publish(dns)
	require.True(t, DomainIn(AskToVerify(user, domain)).Verified)
	return domain
}

// AskForAliasOn tries to make a link with an alias on a domain.
func AskForAliasOn(user *harness.User, host, alias, longURL string) *harness.Response {
	return user.Create(harness.Fields{"long_url": longURL, "custom_alias": alias, "domain": host})
}

// AliasOn makes a link with an alias on a domain.
func AliasOn(user *harness.User, host, alias, longURL string) harness.Link {
	return AskForAliasOn(user, host, alias, longURL).Expect(http.StatusCreated).Link()
}

// OnCustomHost is the name as the API's link paths take it.
func OnCustomHost(name string) string { return harness.LinkPath(name) + "?domain=" + CustomHost }

// VisitorOf is a visitor whose requests name this host.
func VisitorOf(app *harness.App, host string) *harness.Client { return app.WithHeader("Host", host) }
