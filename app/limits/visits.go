package limits

import (
	"net/netip"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"terse/app/fault"
)

// Visits have a bucket on each node, since a redirect must not wait for Redis.
const (
	visitBurst      = 1000
	visitsPerSecond = 500
	// missSurcharge makes an unknown name cost ten visits, which slows guessing.
	missSurcharge = 9
	maxBuckets    = 100_000
)

func newBuckets() *otter.Cache[netip.Addr, *rate.Limiter] {
	return otter.Must(&otter.Options[netip.Addr, *rate.Limiter]{MaximumSize: maxBuckets})
}

// Visit takes one visit from an address's bucket.
func (s *Service) Visit(address netip.Addr, now time.Time) error {
	if !s.enabled || s.bucket(address).AllowN(now, 1) {
		return nil
	}
	return &fault.Error{Kind: fault.RateLimited, Message: "Too many links have been opened from your network. Try again in a moment.", RetryAfter: time.Second}
}

// Missed charges an address for having asked for a name that does not exist.
func (s *Service) Missed(address netip.Addr, now time.Time) {
	if s.enabled {
		s.bucket(address).ReserveN(now, missSurcharge)
	}
}

func (s *Service) bucket(address netip.Addr) *rate.Limiter {
	network := Network(address)
	bucket, known := s.buckets.GetIfPresent(network)
	if !known {
		bucket, _ = s.buckets.SetIfAbsent(network, rate.NewLimiter(visitsPerSecond, visitBurst))
	}
	return bucket
}
