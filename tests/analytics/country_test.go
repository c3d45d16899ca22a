package analytics

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func mmdbText(text string) string { return string([]byte{0x40 | byte(len(text))}) + text }

func mmdbEntry(key, value string) string { return "\xe1" + mmdbText(key) + value }

// writeMMDB makes a MaxMind DB of one node, which gives 0.0.0.0/1 this record and the rest none.
func writeMMDB(t *testing.T, record string) string {
	t.Helper()
	tree := "\x00\x00\x11\x00\x00\x01" + strings.Repeat("\x00", 16)
	metadata := "\xab\xcd\xefMaxMind.com\xe4" + mmdbText("node_count") + "\xc1\x01" + mmdbText("record_size") + "\xa1\x18" +
		mmdbText("ip_version") + "\xa1\x04" + mmdbText("binary_format_major_version") + "\xa1\x02"
	path := filepath.Join(t.TempDir(), "countries.mmdb")
	require.NoError(t, os.WriteFile(path, []byte(tree+record+metadata), 0o600))
	return path
}

func TestStatsCountriesFromTheOperatorsFile(t *testing.T) {
	t.Parallel()
	for country, record := range map[string]string{
		"NZ": mmdbEntry("country_code", mmdbText("NZ")),
		"IS": mmdbEntry("country", mmdbEntry("iso_code", mmdbText("IS"))),
	} {
		app, user := support.StartPremium(t, support.TrustLoopback, "--country-file="+writeMMDB(t, record))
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
	for _, file := range []string{text, text + ".missing", writeMMDB(t, mmdbEntry("network_name", mmdbText("Example")))} {
		result := install.With("TERSE_COUNTRY_FILE=" + file).Run("serve")
		support.RequireOneLineFailure(t, result, "TERSE_COUNTRY_FILE")
		require.Contains(t, result.Stderr, file)
	}
	support.RequireOneLineFailure(t, install.With("TERSE_COUNTRY_HEADER=CF-IPCountry").Run("serve"), "TERSE_TRUSTED_PROXIES")
	support.RequireOneLineFailure(t, install.With("TERSE_COUNTRY_HEADER=CF-IPCountry: US").Run("serve"), "name of a header")
}
