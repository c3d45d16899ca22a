// Package audience says what kind of visitor made a visit.
package audience

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/medama-io/go-useragent"

	"terse/app/clicks"
	"terse/app/rollup"
)

// The names of what a visit does not reveal.
const (
	Unknown = "Unknown"
	Direct  = "Direct"
)

const maxHostBytes = 253

// Classifier describes visits.
type Classifier struct{ parser *useragent.Parser }

// New returns a classifier.
func New() *Classifier { return &Classifier{parser: useragent.NewParser()} }

// Describe returns a visitor's profile, or reports that it is a bot.
func (c *Classifier) Describe(visit *clicks.Record) (profile rollup.Profile, bot bool) {
	agent := c.parser.Parse(visit.UserAgent)
	return rollup.Profile{
		rollup.Country:  Unknown,
		rollup.Referrer: referrerName(visit.Referrer),
		rollup.Device:   cmp.Or(agent.Device().String(), Unknown),
		rollup.Browser:  cmp.Or(agent.Browser().String(), Unknown),
		rollup.System:   cmp.Or(agent.OS().String(), Unknown),
	}, agent.IsBot() || !strings.HasPrefix(visit.UserAgent, "Mozilla/")
}

// referrerName keeps only the host: the rest of a referrer can identify a person.
func referrerName(referrer string) string {
	if referrer == "" {
		return Direct
	}
	scheme, rest, _ := strings.Cut(referrer, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil || parsed.Hostname() == "" || len(parsed.Hostname()) > maxHostBytes {
		return Unknown
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
}
