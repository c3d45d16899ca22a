package limits

import (
	"net/netip"
	"time"

	"terse/app/fault"
)

// Visits have a bucket on each node, since a redirect must not wait for Redis.
const (
	visitBurst      = 1000
	visitsPerSecond = 500
	// missSurcharge makes an unknown name cost ten visits, which slows guessing.
	missSurcharge = 9
)

// Visit takes one visit from an address's bucket.
func (s *Service) Visit(address netip.Addr, now time.Time) error {
	if !s.enabled || s.buckets.of(Network(address), now).AllowN(now, 1) {
		return nil
	}
	return &fault.Error{Kind: fault.RateLimited, Message: "Too many links have been opened from your network. Try again in a moment.", RetryAfter: time.Second}
}

// Missed charges an address for having asked for a name that does not exist.
func (s *Service) Missed(address netip.Addr, now time.Time) {
	if s.enabled {
		s.buckets.of(Network(address), now).ReserveN(now, missSurcharge)
	}
}
