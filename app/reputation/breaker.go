package reputation

import (
	"sync"
	"time"
)

const (
	failuresToRest = 3
	restPeriod     = 10 * time.Second
	reportEvery    = time.Minute
)

// breaker rests a service that keeps failing, so that one caller in each period waits for it and not all.
type breaker struct {
	mu         sync.Mutex
	failures   int
	restUntil  time.Time
	reportedAt time.Time
}

// admit says how many of the attempts it wants a caller may make.
func (b *breaker) admit(now time.Time, wanted uint) uint {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.failures < failuresToRest:
		return wanted
	case now.Before(b.restUntil):
		return 0
	}
	b.restUntil = now.Add(restPeriod)
	return 1
}

// record reports whether the result differs from the last, or the last report has grown old.
func (b *breaker) record(now time.Time, answered bool) (news bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if news = answered != (b.failures == 0) || now.Sub(b.reportedAt) >= reportEvery; news {
		b.reportedAt = now
	}
	if answered {
		b.failures = 0
	} else {
		b.failures++
		b.restUntil = now.Add(restPeriod)
	}
	return news
}

func (b *breaker) resting(now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failures >= failuresToRest && now.Before(b.restUntil)
}
