package ratelimit

import (
	"context"
	"net/netip"
	"time"

	"github.com/ulule/limiter/v3"
)

// Visits have a bucket on each node, since a redirect must not wait for Redis.
const (
	visitBurst      = 1000
	visitsPerSecond = 500
	// missSurcharge makes an unknown name cost ten visits, which slows guessing.
	missSurcharge = 9
	// refusalsPerSecond of them add a second to the wait. One burst can bring many.
	refusalsPerSecond = 10
)

// visitRefusals counts as far as a minute's wait.
var visitRefusals = limiter.Rate{Period: time.Minute, Limit: 60 * refusalsPerSecond}

// Visit takes one visit from an address's bucket.
func (s *Service) Visit(address netip.Addr, now time.Time) error {
	if !s.enabled || s.buckets.of(Network(address), now).AllowN(now, 1) {
		return nil
	}
	refused, _ := s.refusedVisits.Get(context.Background(), Network(address).String(), visitRefusals) // The local store never fails.
	return Refusal("Too many links have been opened from your network.",
		time.Duration(refused.Limit-refused.Remaining)*time.Second/refusalsPerSecond)
}

// Missed charges an address for having asked for a name that does not exist.
func (s *Service) Missed(address netip.Addr, now time.Time) {
	if s.enabled {
		s.buckets.of(Network(address), now).ReserveN(now, missSurcharge)
	}
}
