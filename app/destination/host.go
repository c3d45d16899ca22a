package destination

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

const maxNameBytes = 253

var (
	// domainName is narrower than WHATWG, which lets through punctuation that no public name has.
	domainName = regexp.MustCompile(`^([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?$`)

	publicAddresses = ssrf.New()

	// localZones mean something different on every network: the names reserved for that by RFC 6761,
	// RFC 6762 (with its appendix G), RFC 8375 and ICANN, and the one that hosts files use.
	localZones = []string{
		"localhost", "local", "internal", "intranet", "private", "corp", "home", "lan", "home.arpa", "localdomain",
	}
)

// wellFormed also refuses two spellings that the parser takes for addresses and browsers do not:
// doubled brackets, and numbers with a sign.
func wellFormed(typedHost string, parsed *whatwg.Url) bool {
	switch {
	case parsed.IsIPv6():
		return strings.Count(typedHost, "[") == 1 && strings.Count(typedHost, "]") == 1
	case parsed.IsIPv4():
		return !strings.ContainsAny(typedHost, "+-")
	}
	name := parsed.Hostname()
	return len(strings.TrimSuffix(name, ".")) <= maxNameBytes && domainName.MatchString(name)
}

// Private reports whether the host is out of the public internet's reach, so that a visitor would be
// sent to their own machine or network. It looks only at the spelling, and never resolves a name.
func (u URL) Private() bool {
	if address, err := netip.ParseAddr(strings.Trim(u.Host, "[]")); err == nil {
		return publicAddresses.SafeAddr(address) != nil
	}
	return !strings.Contains(u.Host, ".") || slices.ContainsFunc(localZones, func(zone string) bool {
		return strings.HasSuffix("."+u.Host, "."+zone)
	})
}
