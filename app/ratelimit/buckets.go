package ratelimit

import (
	"hash/maphash"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	bucketSets    = 4096
	bucketsPerSet = 4
)

// buckets is a table of fixed size, so no number of addresses can make it grow or allocate. A full
// bucket has nothing to remember, and its place goes to the next address that needs one. Only if
// all the places of a set are in use at once do two addresses share.
type buckets struct {
	seed maphash.Seed
	sets [bucketSets]struct {
		mu     sync.Mutex
		places [bucketsPerSet]bucket
	}
}

type bucket struct {
	network netip.Addr
	limiter *rate.Limiter
}

func newBuckets() *buckets { return &buckets{seed: maphash.MakeSeed()} }

func (b *buckets) of(network netip.Addr, now time.Time) *rate.Limiter {
	set := &b.sets[maphash.Comparable(b.seed, network.As16())%bucketSets]
	set.mu.Lock()
	defer set.mu.Unlock()
	for _, place := range set.places {
		if place.limiter != nil && place.network == network {
			return place.limiter
		}
	}
	var fullest *rate.Limiter
	for i := range set.places {
		place := &set.places[i]
		if place.limiter == nil {
			place.limiter = rate.NewLimiter(visitsPerSecond, visitBurst)
		}
		if place.limiter.TokensAt(now) >= visitBurst {
			place.network = network
			return place.limiter
		}
		if fullest == nil || place.limiter.TokensAt(now) > fullest.TokensAt(now) {
			fullest = place.limiter
		}
	}
	return fullest
}
