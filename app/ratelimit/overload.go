package ratelimit

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"terse/internal/fault"
)

const (
	sampleEvery = 20 * time.Millisecond
	// A node is pressed when it serves this many visits a second and a sleeping goroutine wakes this late.
	// With few visits there is nothing to protect, and a burst of creates may use the whole machine.
	busyVisits = 1000
	lateWake   = 3 * time.Millisecond
	// smoothing is the weight of each sample, which makes the averages span about half a second.
	smoothing = 0.04
)

var errShed = &fault.Error{
	Kind: fault.Unavailable, Message: "The service is very busy just now. Try again in a moment.", RetryAfter: 2 * time.Second,
}

// Lane bounds how much of one kind of work runs at once. A workspace is admitted only while it holds
// fewer places than are free, so one takes half at most, and the more there are the less each takes.
type Lane struct {
	places, whenPressed int
	// each is the most that one workspace holds, however many are free.
	each    int
	pressed *atomic.Bool
	shed    atomic.Int64

	mu      sync.Mutex
	running int
	held    map[int64]int
}

// NewLane returns a lane whose width does not depend on the node's load.
func NewLane(places int) *Lane { return newLane(places, places, new(atomic.Bool)) }

// NewLanePerWorkspace gives each workspace places of its own, for work that lasts as long as its caller likes.
func NewLanePerWorkspace(places int) *Lane {
	lane := NewLane(math.MaxInt)
	lane.each = places
	return lane
}

func newLane(places, whenPressed int, pressed *atomic.Bool) *Lane {
	return &Lane{places: places, whenPressed: whenPressed, each: places, pressed: pressed, held: map[int64]int{}}
}

// Enter admits one piece of a workspace's work, which must then Leave.
func (l *Lane) Enter(workspaceID int64) error {
	limit := l.places
	if l.pressed.Load() {
		limit = l.whenPressed
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held[workspaceID] >= min(l.each, limit-l.running) {
		l.shed.Add(1)
		return errShed
	}
	l.running++
	l.held[workspaceID]++
	return nil
}

// Leave ends a piece of work.
func (l *Lane) Leave(workspaceID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	if l.held[workspaceID]--; l.held[workspaceID] == 0 {
		delete(l.held, workspaceID)
	}
}

// Shed is how many have been refused so far.
func (l *Lane) Shed() int64 { return l.shed.Load() }

// LoadShedder narrows the lanes while the node is pressed, so that redirects keep the processor.
type LoadShedder struct {
	Creates, Reports *Lane

	pressed             atomic.Bool
	lateness, visitRate float64
}

// NewLoadShedder returns a shedder that is not pressed.
func NewLoadShedder() *LoadShedder {
	s := &LoadShedder{}
	s.Creates = newLane(512, 8, &s.pressed)
	s.Reports = newLane(32, 1, &s.pressed)
	return s
}

// Watch samples the node until the context ends. visits counts those served so far.
func (s *LoadShedder) Watch(ctx context.Context, visits func() int64) {
	for before := visits(); ctx.Err() == nil; {
		start := time.Now()
		time.Sleep(sampleEvery)
		took, after := time.Since(start), visits()
		s.observe(took-sampleEvery, float64(after-before)/took.Seconds())
		before = after
	}
}

func (s *LoadShedder) observe(late time.Duration, visitRate float64) {
	s.lateness += smoothing * (late.Seconds() - s.lateness)
	s.visitRate += smoothing * (visitRate - s.visitRate)
	s.pressed.Store(s.lateness > lateWake.Seconds() && s.visitRate > busyVisits)
}
