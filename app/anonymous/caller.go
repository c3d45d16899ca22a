package anonymous

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/netip"

	"terse/app/ratelimit"
	"terse/models"
)

const (
	ipv4NeighbourhoodBits = 24
	ipv6NeighbourhoodBits = 48
	hashBytes             = 16
)

// Caller is all that is known of someone with no account. None of it is stored as it is.
type Caller struct {
	Address netip.Addr
	// Browser holds the values of the headers that tell browsers apart.
	Browser []string
}

// sourceOf ties the fingerprint to a neighbourhood of addresses, since millions of people send the same headers.
func (s *Service) sourceOf(caller Caller) models.AnonymousSource {
	bits := ipv4NeighbourhoodBits
	if caller.Address.Is6() {
		bits = ipv6NeighbourhoodBits
	}
	return models.AnonymousSource{
		AddressHash: s.hash("address %s", ratelimit.Network(caller.Address)),
		BrowserHash: s.hash("browser %s %q", netip.PrefixFrom(caller.Address, bits).Masked(), caller.Browser),
	}
}

func (s *Service) hash(format string, parts ...any) string {
	mac := hmac.New(sha256.New, s.key)
	_, _ = fmt.Fprintf(mac, format, parts...) // A hash never fails.
	return hex.EncodeToString(mac.Sum(nil)[:hashBytes])
}
