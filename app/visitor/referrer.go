package visitor

import (
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

const maxHostBytes = 253

// namedHost leaves out IP addresses, which are never stored, and single words, which could pass
// for a report's own rows, such as Direct.
var namedHost = regexp.MustCompile(`^(localhost|([a-z0-9_][a-z0-9_-]*\.)+[a-z][a-z0-9_-]*)$`)

var hostSpelling = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// referrer keeps only the host, or an app's package name: the rest can identify a person.
func (c *Classifier) referrer(referrer string) string {
	if referrer == "" {
		return Direct
	}
	_, authority, _ := strings.Cut(referrer, "://")
	if end := strings.IndexAny(authority, `/?#\`); end >= 0 {
		authority = authority[:end]
	}
	return c.referrers(authority[strings.LastIndexByte(authority, '@')+1:])
}

// hostName gives punycode, as browsers do, so that a look-alike cannot pass for a well-known site.
func hostName(hostAndPort string) string {
	host, _, _ := strings.Cut(hostAndPort, ":")
	host, err := hostSpelling.ToASCII(strings.ToValidUTF8(host, " "))
	host = strings.TrimPrefix(strings.TrimSuffix(host, "."), "www.")
	if err != nil || len(host) > maxHostBytes || !namedHost.MatchString(host) {
		return Unknown
	}
	return host
}
