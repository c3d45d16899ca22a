package domains

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/config"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestACustomDomainIsPointedAtTheConfiguredTarget(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string][]string{
		"--domain-target=Customers.Example.net.": {"CNAME", "customers.example.net"},
		"--domain-target=192.0.2.7":              {"A", "192.0.2.7"},
		"--domain-target=2001:db8::7":            {"AAAA", "2001:db8::7"},
	} {
		app, pat := support.StartPremium(t, flag)
		domain := support.AddDomain(pat, support.CustomHost)
		require.Equal(t, want, []string{domain.Records[1].Type, domain.Records[1].Value})
		require.Contains(t, support.Shown(app.SignIn(pat).Open(domain.Page()).Expect(http.StatusOK).HTML(), ".dns-record code"), want[1])
	}
	_, pat := support.StartPremium(t, "--domain-target=edge.example.net")
	loop := pat.Create(harness.Fields{"long_url": "https://Edge.example.net/loop", "custom_alias": "loop"})
	require.Contains(t, loop.ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination"), "own addresses")

	for _, wrong := range []string{"https://customers.example.net", "customers.example.net:443", "two words", "a..b", "fe80::1%eth0"} {
		_, err := config.Parse("--domain-target=" + wrong)
		require.ErrorContains(t, err, "TERSE_DOMAIN_TARGET", wrong)
	}
}
