package visitor

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/tests/fakes/mmdb"
)

// The embedded data puts the first in the United States and the second in Germany. mmdb.Write gives them a record each.
var lowAddress, highAddress = netip.MustParseAddr("8.8.8.8"), netip.MustParseAddr("193.99.144.80")

func placeOf(classifier *Classifier, visit clicks.Record) place {
	visit.UserAgent = windows
	profile, _ := classifier.Describe(&visit)
	return place{profile[clicks.Country], profile[clicks.Region], profile[clicks.City]}
}

func withCities(t *testing.T, classifier *Classifier, records ...string) *Classifier {
	t.Helper()
	classifier, err := classifier.WithCities(mmdb.Write(t, records...), t.TempDir())
	require.NoError(t, err)
	return classifier
}

func TestReportedNamesAreOneLineOfText(t *testing.T) {
	t.Parallel()
	classifier := New()
	for header, name := range map[string]string{
		"Munich": "Munich", " Munich ": "Munich", "São Paulo": "São Paulo", "S%C3%A3o%20Paulo": "São Paulo", "東京": "東京",
		"A+B": "A+B", "100% Town": "100% Town", "Paris 15": "Paris 15", "St. John's": "St. John's", "Otherton": "Otherton",
		strings.Repeat("%C3%A9", 50): strings.Repeat("é", 50),
	} {
		require.Equal(t, place{Unknown, name, name}, placeOf(classifier, clicks.Record{Region: header, City: header}), "%q", header)
	}
	for _, header := range []string{
		"", "%20", strings.Repeat("a", 101), "Two%0Alines", "Two\u2028lines", "Nul%00l", "\u202ehcinuM", "S\xe3o Paulo", "S%E3o",
		"Other", "earlier", "UNKNOWN", "%4Fther", "203.0.113.9", "203.0.113.9:443", "for=203.0.113.9, 10.0.0.1", "203%2E0.113.9",
		"2001:db8::7", "[2001:db8::7]:443",
	} {
		require.Equal(t, place{country: Unknown}, placeOf(classifier, clicks.Record{Region: header, City: header}), "%q", header)
	}
}

func TestPlacesShareNoMemoryWithTheRecord(t *testing.T) {
	t.Parallel()
	texts := strings.Clone("DEBavariaMunich")
	visit := clicks.Record{Country: texts[:2], Region: texts[2:9], City: texts[9:]}
	found := placeOf(New(), visit)
	for kept, given := range map[string]string{found.country: visit.Country, found.region: visit.Region, found.city: visit.City} {
		require.Equal(t, given, kept)
		require.NotSame(t, unsafe.StringData(given), unsafe.StringData(kept))
	}
}

func TestCityFilesInBothLayouts(t *testing.T) {
	t.Parallel()
	for _, record := range []func(country, region, city string) string{mmdb.FlatCity, mmdb.NestedCity} {
		classifier := withCities(t, New(), record("NZ", "Otago", "Dunedin (Roslyn)"), record("IS", "", "Other"))
		for range 2 { // The second answer is from the cache.
			for address, want := range map[string]place{
				"8.8.8.8":              {"NZ", "Otago", "Dunedin"},
				"::ffff:8.8.8.8":       {"NZ", "Otago", "Dunedin"},
				"193.99.144.80":        {country: "IS"},
				"2001:4860:4860::8888": {country: "US"},
			} {
				address := netip.MustParseAddr(address)
				require.Equal(t, want, placeOf(classifier, clicks.Record{Address: address}), address)
				require.Equal(t, want.country, classifier.Country(address, ""), "rules and reports must agree")
			}
		}
	}
}

func TestWhichSourceOfAPlaceWins(t *testing.T) {
	t.Parallel()
	dunedin := mmdb.FlatCity("NZ", "Otago", "Dunedin")
	cities := withCities(t, New(), dunedin)
	countries, err := Open(mmdb.Write(t, mmdb.Map("country_code", mmdb.Text("NZ")), mmdb.Map("country_code", mmdb.Text("IS"))))
	require.NoError(t, err)
	both, countryless := withCities(t, countries, dunedin, dunedin), withCities(t, New(), mmdb.Map("city", mmdb.Text("Ames")))
	for name, row := range map[string]struct {
		classifier *Classifier
		visit      clicks.Record
		want       place
	}{
		"headers":                {cities, clicks.Record{Address: lowAddress, Region: "Nelson", City: "Stoke"}, place{"NZ", "Nelson", "Stoke"}},
		"one header":             {cities, clicks.Record{Address: lowAddress, City: "Oamaru"}, place{"NZ", "Otago", "Oamaru"}},
		"an unfit header":        {cities, clicks.Record{Address: lowAddress, City: "Unknown"}, place{"NZ", "Otago", "Dunedin"}},
		"the same country":       {cities, clicks.Record{Address: lowAddress, Country: "nz"}, place{"NZ", "Otago", "Dunedin"}},
		"another country":        {cities, clicks.Record{Address: lowAddress, Country: "FR", City: "Lyon"}, place{"FR", "", "Lyon"}},
		"Tor":                    {cities, clicks.Record{Address: lowAddress, Country: "T1"}, place{country: Unknown}},
		"not in the city file":   {cities, clicks.Record{Address: highAddress}, place{country: "DE"}},
		"files that agree":       {both, clicks.Record{Address: lowAddress}, place{"NZ", "Otago", "Dunedin"}},
		"files that differ":      {both, clicks.Record{Address: highAddress}, place{country: "IS"}},
		"a city with no country": {countryless, clicks.Record{Address: lowAddress}, place{"US", "", "Ames"}},
	} {
		require.Equal(t, row.want, placeOf(row.classifier, row.visit), name)
	}
}

func TestACityFileMayBeOverwrittenInPlace(t *testing.T) {
	t.Parallel()
	file := mmdb.Write(t, mmdb.FlatCity("NZ", "Otago", "Dunedin"))
	classifier, err := New().WithCities(file, filepath.Join(t.TempDir(), "not made yet"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	require.Equal(t, place{"NZ", "Otago", "Dunedin"}, placeOf(classifier, clicks.Record{Address: lowAddress}))
}

func TestCopiesOfACityFileDoNotPileUp(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	for name, age := range map[string]time.Duration{copyPrefix + "abandoned": time.Hour, copyPrefix + "growing": 0, "own.mmdb": time.Hour} {
		path := filepath.Join(dataDir, name)
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	_, err := New().WithCities(mmdb.Write(t, mmdb.FlatCity("NZ", "Otago", "Dunedin")), dataDir)
	require.NoError(t, err)
	_, err = New().WithCities(filepath.Join(dataDir, "own.mmdb"), dataDir)
	require.ErrorContains(t, err, "own.mmdb is not an mmdb file")

	left, err := filepath.Glob(filepath.Join(dataDir, "*"))
	require.NoError(t, err)
	require.Equal(t, []string{filepath.Join(dataDir, copyPrefix+"growing"), filepath.Join(dataDir, "own.mmdb")}, left)
}
