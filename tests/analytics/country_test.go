package analytics

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes/mmdb"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestStatsCountriesFromTheOperatorsFile(t *testing.T) {
	t.Parallel()
	for country, record := range map[string]string{
		"NZ": mmdb.Map("country_code", mmdb.Text("NZ")),
		"IS": mmdb.Map("country", mmdb.Map("iso_code", mmdb.Text("IS"))),
	} {
		app, user := support.StartPremium(t, support.TrustLoopback, "--country-file="+mmdb.Write(t, record))
		link := user.Shorten(support.SomePage)
		for _, address := range []string{"8.8.8.8", "193.99.144.80", "2001:4860:4860::8888"} {
			support.VisitTimes(support.VisitorAt(app.Client, address), link, 1)
		}
		user.AwaitClicks(link.Code, 3)
		require.Equal(t, map[string]int{country: 1, "Unknown": 2}, support.AskReport(t, user, link.Code, "").Countries.ByName())
	}
}

func TestStatsCountryHeaderIsBelievedOnlyFromProxies(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string]map[string]int{
		"127.0.0.0/8": {"FR": 2, "Unknown": 2, "DE": 2},
		"10.0.0.0/8":  {"Unknown": 6},
	} {
		app, user := support.StartPremium(t, "--trusted-proxies="+proxies, "--country-header=cf-ipcountry")
		link := user.Shorten(support.SomePage)
		for _, reported := range []string{"FR", "fr", "XX", "T1", "", "<b>France</b>"} {
			support.VisitTimes(support.VisitorAt(app.Client, "193.99.144.80").WithHeader("CF-IPCountry", reported), link, 1)
		}
		user.AwaitClicks(link.Code, 6)
		require.Equal(t, want, support.AskReport(t, user, link.Code, "").Countries.ByName(), proxies)
	}
}

func TestStatsBadCountrySettingsStopStartUp(t *testing.T) {
	t.Parallel()
	install := harness.Install(t).With("TERSE_LISTEN=127.0.0.1:0")
	text := filepath.Join(t.TempDir(), "countries.csv")
	require.NoError(t, os.WriteFile(text, []byte("1.0.0.0,1.0.0.255,AU\n"), 0o600))
	for _, file := range []string{text, text + ".missing", mmdb.Write(t, mmdb.Map("network_name", mmdb.Text("Example")))} {
		result := install.With("TERSE_COUNTRY_FILE=" + file).Run("serve")
		support.RequireOneLineFailure(t, result, "TERSE_COUNTRY_FILE")
		require.Contains(t, result.Stderr, file)
	}
	support.RequireOneLineFailure(t, install.With("TERSE_COUNTRY_HEADER=CF-IPCountry").Run("serve"), "TERSE_TRUSTED_PROXIES")
	support.RequireOneLineFailure(t, install.With("TERSE_COUNTRY_HEADER=CF-IPCountry: US").Run("serve"), "name of a header")
}
