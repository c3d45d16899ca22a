// Package shlink knows the words of Shlink's REST API. Terse both answers in them, and asks a Shlink in them for its links.
package shlink

import (
	"encoding/json"
	"time"
)

// DefaultDomain stands for the default domain in a path or a filter.
const DefaultDomain = "DEFAULT"

// Time is given in whole seconds, with a numeric offset.
type Time struct{ time.Time }

func (t Time) String() string { return t.UTC().Format("2006-01-02T15:04:05-07:00") }

// MarshalJSON writes String.
func (t Time) MarshalJSON() ([]byte, error) { return json.Marshal(t.String()) }

// TimeOf is nil for nil.
func TimeOf(at *time.Time) *Time {
	if at == nil {
		return nil
	}
	return &Time{at.Truncate(time.Second)}
}

// Same compares two times that may be nil.
func (t *Time) Same(other *Time) bool {
	return (t == nil) == (other == nil) && (t == nil || t.Unix() == other.Unix())
}

// ShortURL is a link.
type ShortURL struct {
	ShortCode   string `json:"shortCode"`
	ShortURL    string `json:"shortUrl"`
	LongURL     string `json:"longUrl"`
	DateCreated Time   `json:"dateCreated"`
	// VisitsSummary is nil from a Shlink before 3.5.
	VisitsSummary *VisitsSummary `json:"visitsSummary"`
	// VisitsCount is the total, where older clients look for it.
	VisitsCount int64    `json:"visitsCount"`
	Tags        []string `json:"tags"`
	Meta        Meta     `json:"meta"`
	// Domain is nil for the default one.
	Domain       *string `json:"domain"`
	Title        *string `json:"title"`
	Crawlable    bool    `json:"crawlable"`
	ForwardQuery bool    `json:"forwardQuery"`
	// HasRedirectRules is nil from a Shlink that does not say. Before it had rules, it had DeviceLongURLs.
	HasRedirectRules *bool             `json:"hasRedirectRules"`
	DeviceLongURLs   map[string]string `json:"deviceLongUrls,omitempty"`
}

// Meta is a link's restrictions.
type Meta struct {
	ValidSince *Time  `json:"validSince"`
	ValidUntil *Time  `json:"validUntil"`
	MaxVisits  *int64 `json:"maxVisits"`
}

// VisitsSummary counts visits.
type VisitsSummary struct {
	Total   int64 `json:"total"`
	NonBots int64 `json:"nonBots"`
	Bots    int64 `json:"bots"`
}

// VisitsOverview counts all visits. An orphan is one that reached no link.
type VisitsOverview struct {
	NonOrphanVisits VisitsSummary `json:"nonOrphanVisits"`
	OrphanVisits    VisitsSummary `json:"orphanVisits"`
}

// Visit is one visit to a link.
type Visit struct {
	Referer       string   `json:"referer"`
	Date          Time     `json:"date"`
	UserAgent     string   `json:"userAgent"`
	VisitLocation Location `json:"visitLocation"`
	PotentialBot  bool     `json:"potentialBot"`
	VisitedURL    *string  `json:"visitedUrl"`
	RedirectURL   string   `json:"redirectUrl,omitempty"`
}

// Location is a visit's place, without the coordinates and the time zone, which Terse does not keep.
type Location struct {
	CountryCode string `json:"countryCode"`
	CountryName string `json:"countryName"`
	RegionName  string `json:"regionName"`
	CityName    string `json:"cityName"`
	IsEmpty     bool   `json:"isEmpty"`
}

// Domain is a domain, and where it sends the visits that reach no link.
type Domain struct {
	Domain    string    `json:"domain"`
	IsDefault bool      `json:"isDefault"`
	Redirects Redirects `json:"redirects"`
}

// Domains is all of them.
type Domains struct {
	Data             []Domain  `json:"data"`
	DefaultRedirects Redirects `json:"defaultRedirects"`
}

// Redirects are a domain's.
type Redirects struct {
	BaseURL         *string `json:"baseUrlRedirect"`
	Regular404      *string `json:"regular404Redirect"`
	InvalidShortURL *string `json:"invalidShortUrlRedirect"`
}

// Pagination says where in a list a page is.
type Pagination struct {
	CurrentPage        int64 `json:"currentPage"`
	PagesCount         int64 `json:"pagesCount"`
	ItemsPerPage       int64 `json:"itemsPerPage"`
	ItemsInCurrentPage int64 `json:"itemsInCurrentPage"`
	TotalItems         int64 `json:"totalItems"`
}
