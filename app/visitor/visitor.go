// Package visitor says what kind of visitor made a visit.
package visitor

import (
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/oschwald/maxminddb-golang/v2"

	"terse/app/clicks"
)

// The names of what a visit does not reveal.
const (
	Unknown = "Unknown"
	Direct  = "Direct"
)

// Visitors choose what they send, so each cache is bounded in entries and in the length of a key.
const (
	cachedNames = 4096
	maxKeyBytes = clicks.MaxTextBytes
)

// Agent is what a User-Agent header says. A bot has a device, browser and system too, as far as it claims them.
type Agent struct {
	Device, Browser, System string
	Bot                     bool
}

// Classifier describes visits. It is safe for concurrent use, and loads its data when first asked.
type Classifier struct {
	agents     func(userAgent string) Agent
	referrers  func(host string) string
	placeNames func(header string) string
	// countries and cities are the operator's files, or nil.
	countries *maxminddb.Reader
	cities    *cityFile
}

// New returns a classifier that finds countries in the embedded data.
func New() *Classifier {
	return &Classifier{
		agents:     cached(ReadAgent),
		referrers:  cached(hostName),
		placeNames: cached(reportedName),
	}
}

// Open is New with the countries of an mmdb file, if one is named.
func Open(countryFile string) (_ *Classifier, err error) {
	classifier := New()
	if countryFile != "" {
		if classifier.countries, err = readCountries(countryFile); err != nil {
			return nil, err
		}
	}
	return classifier, nil
}

// WithCities returns a classifier that also finds regions and cities in an mmdb file, if one is named. It copies the file into dataDir.
func (c *Classifier) WithCities(file, dataDir string) (_ *Classifier, err error) {
	classifier := *c
	if file != "" {
		if classifier.cities, err = openCities(file, dataDir); err != nil {
			return nil, err
		}
	}
	return &classifier, nil
}

// Describe returns a visitor's profile, or reports that it is a bot.
func (c *Classifier) Describe(visit *clicks.Record) (profile clicks.Profile, bot bool) {
	agent := c.Agent(visit.UserAgent)
	if agent.Bot {
		return profile, true
	}
	return c.Profile(visit, agent), false
}

// Profile describes a visitor who is taken for a person.
func (c *Classifier) Profile(visit *clicks.Record, agent Agent) clicks.Profile {
	place := c.place(visit)
	return clicks.Profile{
		clicks.Country:  place.country,
		clicks.Region:   place.region,
		clicks.City:     place.city,
		clicks.Referrer: c.referrer(visit.Referrer),
		clicks.Device:   agent.Device,
		clicks.Browser:  agent.Browser,
		clicks.System:   agent.System,
		// Cut from the record, these would keep the user agent alive.
		clicks.Destination: strings.Clone(visit.Destination),
		clicks.Source:      strings.Clone(visit.Source),
	}
}

// Agent reads a User-Agent header. It reads no more than the journal keeps, so that a visit and its fold agree.
func (c *Classifier) Agent(userAgent string) Agent { return c.agents(userAgent) }

// IsBot reports whether a User-Agent header is not that of a person's browser.
func (c *Classifier) IsBot(userAgent string) bool { return c.Agent(userAgent).Bot }

// ReadAgent is Agent without the cache.
func ReadAgent(userAgent string) Agent {
	lower := strings.ToLower(userAgent)
	system := firstName(systems, lower)
	return Agent{
		Device: deviceOf(lower, system), Browser: browserOf(lower, system), System: system,
		Bot: looksAutomated(lower, system) || listedCrawler(userAgent),
	}
}

func cached[V any](compute func(string) V) func(string) V {
	cache := otter.Must(&otter.Options[string, V]{MaximumSize: cachedNames})
	return func(key string) V {
		key = key[:min(len(key), maxKeyBytes)]
		value, found := cache.GetIfPresent(key)
		if !found {
			key = strings.Clone(key) // A part of a string would keep the whole alive.
			value = compute(key)
			cache.Set(key, value)
		}
		return value
	}
}
