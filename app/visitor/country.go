package visitor

import (
	_ "embed"
	"fmt"
	"net/netip"
	"os"
	"strings"
	"sync"

	"github.com/oschwald/maxminddb-golang/v2"
)

// countryData is searched in place, so only the pages that visitors reach are ever in memory.
//
//go:embed data/countries.mmdb
var countryData []byte

var embeddedCountries = sync.OnceValue(func() *maxminddb.Reader {
	countries, err := maxminddb.OpenBytes(countryData)
	if err != nil {
		panic(err)
	}
	return countries
})

// networksSampled is how far into an operator's file to look for a country.
const networksSampled = 1000

// readCountries copies the file: if it were mapped, an update in place would crash the process.
func readCountries(path string) (*maxminddb.Reader, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	countries, err := maxminddb.OpenBytes(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not an mmdb file: %w", path, err)
	}
	sampled := 0
	for network := range countries.Networks() {
		if countryIn(network) != Unknown {
			return countries, nil
		}
		if sampled++; sampled == networksSampled {
			break
		}
	}
	return nil, fmt.Errorf("%s has no country_code or country.iso_code in its records", path)
}

// Country returns an ISO 3166 code, or Unknown. It asks what a trusted CDN reported, or else the operator's country file, or
// else their city file and then the embedded data.
func (c *Classifier) Country(address netip.Addr, reported string) string {
	return c.country(address, reported, func() place { return c.cities.find(address) })
}

// country takes a function, so that a visit pays for the city file only if it comes to that.
func (c *Classifier) country(address netip.Addr, reported string, inCityFile func() place) string {
	if len(reported) == 2 {
		return countryCode(strings.ToUpper(reported))
	}
	if c.countries != nil {
		return countryIn(c.countries.Lookup(address.Unmap()))
	}
	if country := inCityFile().country; country != "" {
		return country
	}
	return countryIn(embeddedCountries().Lookup(address.Unmap()))
}

func countryIn(record maxminddb.Result) string {
	var code string
	if record.DecodePath(&code, "country_code") != nil || code == "" {
		if record.DecodePath(&code, "country", "iso_code") != nil {
			return Unknown
		}
	}
	return countryCode(code)
}

// countryCode refuses the codes that stand for no country: XX and ZZ, and Cloudflare's T1 for Tor.
func countryCode(code string) string {
	letter := func(b byte) bool { return 'A' <= b && b <= 'Z' }
	if len(code) != 2 || !letter(code[0]) || !letter(code[1]) || code == "XX" || code == "ZZ" {
		return Unknown
	}
	return strings.Clone(code) // Cut from a journal record, it would keep the whole alive.
}
