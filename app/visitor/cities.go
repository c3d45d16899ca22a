package visitor

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/oschwald/maxminddb-golang/v2"
)

const (
	cachedPlaces = 16_384
	// cityNetworksSampled is how far into a file to look for a city. Many networks have only a country.
	cityNetworksSampled = 100_000
)

// cityFile is an operator's mmdb file of cities.
type cityFile struct {
	networks *maxminddb.Reader
	// places holds records by their offset in the file, since many networks share one.
	places *otter.Cache[uintptr, place]
}

func openCities(path, dataDir string) (*cityFile, error) {
	networks, err := mapCopy(path, dataDir)
	if err != nil {
		return nil, err
	}
	sampled := 0
	for network := range networks.Networks() {
		if placeIn(network).city != "" {
			return &cityFile{networks: networks, places: otter.Must(&otter.Options[uintptr, place]{MaximumSize: cachedPlaces})}, nil
		}
		if sampled++; sampled == cityNetworksSampled {
			break
		}
	}
	return nil, errors.Join(fmt.Errorf("%s has no city or city.names.en in its records", path), networks.Close())
}

// find knows nothing if there is no file, or if the address is IPv6 and the file only IPv4.
func (f *cityFile) find(address netip.Addr) place {
	if f == nil {
		return place{}
	}
	record := f.networks.Lookup(address.Unmap())
	if !record.Found() {
		return place{}
	}
	found, cached := f.places.GetIfPresent(record.Offset())
	if !cached {
		found = placeIn(record)
		f.places.Set(record.Offset(), found)
	}
	return found
}

// placeIn reads the layout of ip-location-db, or that of GeoLite2 and DB-IP.
func placeIn(record maxminddb.Result) place {
	text := func(flat string, nested ...any) (value string) {
		if record.DecodePath(&value, flat) != nil || value == "" {
			if record.DecodePath(&value, nested...) != nil {
				return ""
			}
		}
		return value
	}
	// DB-IP adds a district, as in "Berlin (Bezirk Mitte)", which would spread a city over many rows.
	city, _, _ := strings.Cut(text("city", "city", "names", "en"), " (")
	found := place{region: placeName(text("state1", "subdivisions", 0, "names", "en")), city: placeName(city)}
	if country := countryIn(record); country != Unknown {
		found.country = country
	}
	return found
}
