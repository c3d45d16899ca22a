package harness

import (
	"sync"
	"time"
)

// Clock follows the real time until a test moves or freezes it.
type Clock struct {
	mu     sync.Mutex
	frozen time.Time
	offset time.Duration
}

// Now is the time that the server sees.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.frozen.IsZero() {
		return time.Now().Add(c.offset).UTC()
	}
	return c.frozen.Add(c.offset)
}

// Advance jumps ahead. A frozen clock stays frozen.
func (c *Clock) Advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offset += by
}

// Freeze stops the clock at an instant.
func (c *Clock) Freeze(at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen, c.offset = at.UTC(), 0
}
