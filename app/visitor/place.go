package visitor

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terse/app/clicks"
)

const maxPlaceBytes = 100

var (
	// reportRows are the names that reports give to rows of their own.
	reportRows = []string{clicks.Other, clicks.Earlier, Unknown}
	// ipAddress also finds one with a port or in a list, as when a setting names the wrong header.
	ipAddress = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+|:.*:`)
)

// place is where a visitor is. A name that is not known is empty.
type place struct{ country, region, city string }

// place puts what a trusted CDN reported before the city file.
func (c *Classifier) place(visit *clicks.Record) place {
	filed := c.cities.find(visit.Address)
	country := c.country(visit.Address, visit.Country, func() place { return filed })
	if filed.country != "" && filed.country != country {
		filed = place{} // Or a report would list Munich under France.
	}
	return place{country, cmp.Or(c.reported(visit.Region), filed.region), cmp.Or(c.reported(visit.City), filed.city)}
}

func (c *Classifier) reported(header string) string {
	if header == "" {
		return ""
	}
	return c.placeNames(header)
}

// reportedName reads a header, which CloudFront percent-encodes and Cloudflare does not.
func reportedName(header string) string {
	if decoded, err := url.PathUnescape(header); err == nil {
		header = decoded
	}
	return placeName(header)
}

// placeName is empty for text that is not fit to be stored and shown as a region or a city.
func placeName(text string) string {
	name := strings.TrimSpace(text)
	if len(name) > maxPlaceBytes || !utf8.ValidString(name) || ipAddress.MatchString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) ||
		slices.ContainsFunc(reportRows, func(row string) bool { return strings.EqualFold(row, name) }) {
		return ""
	}
	return name
}
