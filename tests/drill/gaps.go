package main

import (
	"sync"
	"time"
)

// successes times the gaps between the requests of one kind that succeed.
type successes struct {
	mu sync.Mutex
	// lastBegun is the latest time at which one of them was sent.
	lastBegun, lastEnded time.Time
	longest              time.Duration
}

func (s *successes) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastEnded, s.longest = time.Now(), 0
}

func (s *successes) add(begun time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.longest, s.lastEnded = max(s.longest, time.Since(s.lastEnded)), time.Now()
	if begun.After(s.lastBegun) {
		s.lastBegun = begun
	}
}

func (s *successes) anyBegunAfter(moment time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastBegun.After(moment)
}

// longestGap counts the one that is still open.
func (s *successes) longestGap() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(s.longest, time.Since(s.lastEnded))
}
