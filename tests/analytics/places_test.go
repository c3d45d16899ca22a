package analytics

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes/mmdb"
	"terse/tests/harness"
	"terse/tests/support"
)

func requirePlaces(t *testing.T, user *harness.User, report string, want ...string) {
	t.Helper()
	file := user.Get("/v1/stats.csv?report=" + report).Expect(http.StatusOK).Body
	require.ElementsMatch(t, want, strings.Split(strings.TrimSpace(file), "\n")[1:], report)
}

func TestPlacesFromTheOperatorsFile(t *testing.T) {
	t.Parallel()
	for _, record := range []string{mmdb.FlatCity("DE", "Bavaria", "Munich"), mmdb.NestedCity("DE", "Bavaria", "Munich")} {
		app, user := support.StartPremium(t, support.TrustLoopback, "--city-file="+mmdb.Write(t, record))
		link := user.Shorten(support.SomePage)
		for _, address := range []string{"8.8.8.8", "8.8.4.4", "2001:4860:4860::8888"} {
			support.VisitTimes(support.VisitorAt(app.Client, address), link, 1)
		}
		user.AwaitClicks(link.Code, 3)
		requirePlaces(t, user, "countries", "DE,2", "US,1")
		requirePlaces(t, user, "regions", "Bavaria,2", "Unknown,1")
		requirePlaces(t, user, "cities", "Munich,2", "Unknown,1")
	}
}

func TestPlaceHeadersComeBeforeTheFile(t *testing.T) {
	t.Parallel()
	file := mmdb.Write(t, mmdb.NestedCity("DE", "Bavaria", "Munich"))
	app, user := support.StartPremium(t, append(support.PlaceFlags(), "--city-file="+file)...)
	link, visitor := user.Shorten(support.SomePage), support.VisitorAt(app.Client, "8.8.8.8")
	for _, said := range [][3]string{
		{"", "", ""},
		{"DE", "Hesse", "Kassel"},
		{"BR", "São Paulo", "São Paulo"},
		{"BR", "S%C3%A3o%20Paulo", "S%C3%A3o%20Paulo"},
		{"FR", "", ""},
		{"FR", "Other", "203.0.113.9"},
	} {
		support.VisitTimes(support.VisitorIn(visitor, said[0], said[1], said[2]), link, 1)
	}
	user.AwaitClicks(link.Code, 6)
	requirePlaces(t, user, "regions", "Bavaria,1", "Hesse,1", "São Paulo,2", "Unknown,2")
	requirePlaces(t, user, "cities", "Munich,1", "Kassel,1", "São Paulo,2", "Unknown,2")
}

func TestPlaceHeadersAreBelievedOnlyFromProxies(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string][2]string{"127.0.0.0/8": {"Bavaria,2", "Munich,2"}, "10.0.0.0/8": {"Unknown,2", "Unknown,2"}} {
		app, user := support.StartPremium(t, "--trusted-proxies="+proxies, "--region-header=x-region", "--city-header=x-city")
		link := user.Shorten(support.SomePage)
		support.VisitTimes(support.VisitorIn(app.Client, "DE", "Bavaria", "Munich"), link, 2)
		user.AwaitClicks(link.Code, 2)
		requirePlaces(t, user, "regions", want[0])
		requirePlaces(t, user, "cities", want[1])
	}
}

func TestBadPlaceSettingsStopStartUpAndTheDoctor(t *testing.T) {
	t.Parallel()
	install := harness.Install(t).With("TERSE_LISTEN=127.0.0.1:0")
	text := filepath.Join(t.TempDir(), "cities.csv")
	require.NoError(t, os.WriteFile(text, []byte("1.0.0.0,1.0.0.255,AU,Queensland,Brisbane\n"), 0o600))
	countries := mmdb.Write(t, mmdb.Map("country_code", mmdb.Text("NZ")))
	for file, cause := range map[string]string{text: "is not an mmdb file", text + ".missing": "no such file", countries: "has no city"} {
		result := install.With("TERSE_CITY_FILE=" + file).Run("serve")
		support.RequireOneLineFailure(t, result, "TERSE_CITY_FILE")
		require.Contains(t, result.Stderr, file)
		require.Contains(t, result.Stderr, cause)
	}
	for _, setting := range []string{"TERSE_REGION_HEADER", "TERSE_CITY_HEADER"} {
		support.RequireOneLineFailure(t, install.With(setting+"=X-Place").Run("serve"), setting+" is believed only from TERSE_TRUSTED_PROXIES")
		support.RequireOneLineFailure(t, install.With(setting+"=X-Place: Munich").Run("serve"), setting+" must be the name of a header")
	}

	for _, setting := range []string{"TERSE_COUNTRY_FILE", "TERSE_CITY_FILE"} {
		require.Contains(t, install.With(setting+"="+text).Run("doctor").Stderr, setting+": "+text+" is not an mmdb file")
	}
	cities := mmdb.Write(t, mmdb.FlatCity("DE", "Bavaria", "Munich"))
	require.Contains(t, install.With("TERSE_CITY_FILE="+cities).MustRun("doctor"), "ok    each file of countries or cities")
}
