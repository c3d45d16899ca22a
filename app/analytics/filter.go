package analytics

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/app/destination/utm"
	"terse/internal/paging"
)

// Facet is a property of links by which their clicks are grouped. Clicks do not carry it, so a link that changes takes its history along.
type Facet int

// The facets.
const (
	Tag Facet = iota
	Domain
	UTMSource
	UTMMedium
	UTMCampaign
	// Facets is how many there are.
	Facets
)

// None is the UTM value of the links that have none.
const None = "(none)"

// Naming is what a dimension or a facet is called in queries and files: Filter for one of its values, Part for its breakdown.
type Naming struct{ Filter, Part string }

// Names are those of the dimensions.
var Names = [clicks.Dimensions]Naming{
	clicks.Country:     {"country", "countries"},
	clicks.Referrer:    {"referrer", "referrers"},
	clicks.Device:      {"device", "devices"},
	clicks.Browser:     {"browser", "browsers"},
	clicks.System:      {"system", "systems"},
	clicks.Destination: {"destination", "destinations"},
	clicks.Source:      {"source", "sources"},
	clicks.Region:      {"region", "regions"},
	clicks.City:        {"city", "cities"},
}

// FacetNames are those of the facets.
var FacetNames = [Facets]Naming{
	Tag:         {"tag", "tags"},
	Domain:      {"domain", "domains"},
	UTMSource:   {utm.Source, "utm_sources"},
	UTMMedium:   {utm.Medium, "utm_mediums"},
	UTMCampaign: {utm.Campaign, "utm_campaigns"},
}

// Noun is what people call a name in the facet.
func (f Facet) Noun() string {
	return [Facets]string{Tag: "tag", Domain: "domain", UTMSource: "UTM source", UTMMedium: "UTM medium", UTMCampaign: "campaign"}[f]
}

// FacetNamed finds a facet by the name of its filter.
func FacetNamed(filter string) (Facet, bool) {
	at := slices.IndexFunc(FacetNames[:], func(name Naming) bool { return name.Filter == filter })
	return Facet(at), at >= 0
}

// FilterNames lists every filter.
func FilterNames() (names []string) {
	for _, name := range slices.Concat(FacetNames[:], Names[:]) {
		names = append(names, name.Filter)
	}
	return names
}

// Group is the links that have a name in a facet, in any case. With no name it is all links.
type Group struct {
	Facet Facet
	Name  string
	// shared leaves out blocked links, whose statistics no shared page shows.
	shared bool
}

// Filter keeps the clicks that have each name that it sets, in any case, on the links that do.
type Filter struct {
	Clicks clicks.Profile
	Links  [Facets]string
}

// ReadFilter takes a filter from a query.
func ReadFilter(query url.Values) (filter Filter) {
	for dimension, name := range Names {
		filter.Clicks[dimension] = query.Get(name.Filter)
	}
	for facet, name := range FacetNames {
		filter.Links[facet] = strings.TrimSpace(query.Get(name.Filter))
	}
	return filter
}

// Ignored lists the names in a query that are not known, and those that are repeated, whose later values are not used.
func Ignored(query url.Values, known []string) []string {
	return slices.DeleteFunc(append([]string{}, slices.Sorted(maps.Keys(query))...), func(name string) bool {
		return slices.Contains(known, name) && len(query[name]) == 1
	})
}

// OfClicks reports whether the filter needs the detail of clicks, and not only their links.
func (f *Filter) OfClicks() bool { return f.Clicks != clicks.Profile{} }

func (f *Filter) groups() (groups []Group, err error) {
	for facet, name := range f.Links {
		if name != "" {
			groups, err = append(groups, Group{Facet: Facet(facet), Name: name}), cmp.Or(err, paging.CheckText(FacetNames[facet].Filter, name))
		}
	}
	return groups, err
}

func (f *Filter) keepsName(dimension clicks.Dimension, name string) bool {
	wanted := f.Clicks[dimension]
	name = dimension.Reported(name)
	// Two destinations may differ by case alone.
	return wanted == "" || name == wanted || (dimension != clicks.Destination && strings.EqualFold(name, wanted))
}

func (f *Filter) keepsProfile(profile *clicks.Profile) bool {
	for dimension, name := range profile {
		if !f.keepsName(clicks.Dimension(dimension), name) {
			return false
		}
	}
	return true
}

// columns is what a block must have decoded to be filtered.
func (f *Filter) columns() (wanted columnar.Wanted) {
	for dimension, name := range f.Clicks {
		wanted.Dimensions[dimension] = name != ""
	}
	return wanted
}
