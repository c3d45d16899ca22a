package importexport

import (
	"context"
	"sync"
	"time"

	"terse/app/access"
	"terse/internal/fault"
)

const (
	// readersAtOnce bounds the memory that uploads take on a node. One user has at most one of them.
	readersAtOnce = 2
	// openPerUser bounds the disk that one user's uploads take while they arrive and wait.
	openPerUser = 3
)

// turns shares a node's readers among its users.
type turns struct {
	readers chan struct{}
	mutex   sync.Mutex
	open    map[int64]int
	// reading has a channel for each user who has a reader or is next in line, which is closed when they are done.
	reading map[int64]chan struct{}
}

func newTurns() *turns {
	return &turns{readers: make(chan struct{}, readersAtOnce), open: map[int64]int{}, reading: map[int64]chan struct{}{}}
}

type admittedKey struct{}

// Admit counts an upload as open until done is called. Upload calls it, so only a caller that takes in the file
// first needs to. That one gives Upload the returned context, and the file counts once.
func (s *Service) Admit(ctx context.Context, actor access.Actor) (admitted context.Context, done func(), err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, nil, err
	}
	if ctx.Value(admittedKey{}) != nil {
		return ctx, func() {}, nil
	}
	done, err = s.turns.admit(actor.UserID)
	return context.WithValue(ctx, admittedKey{}, true), done, err
}

func (t *turns) admit(userID int64) (done func(), err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.open[userID] == openPerUser {
		refusal := fault.New(fault.RateLimited, "You are sending %d files already, which is the limit. Wait for one to arrive.", openPerUser)
		refusal.RetryAfter = 5 * time.Second
		return nil, refusal
	}
	t.open[userID]++
	return func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if t.open[userID]--; t.open[userID] == 0 {
			delete(t.open, userID)
		}
	}, nil
}

// take waits for the user's earlier files, and then for a reader.
func (t *turns) take(ctx context.Context, userID int64) (done func(), err error) {
	for earlier := t.lineUp(userID); earlier != nil; earlier = t.lineUp(userID) {
		select {
		case <-earlier:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	select {
	case t.readers <- struct{}{}:
		return func() { <-t.readers; t.leave(userID) }, nil
	case <-ctx.Done():
		t.leave(userID)
		return nil, ctx.Err()
	}
}

// lineUp gives the user their one place, or returns what to wait for.
func (t *turns) lineUp(userID int64) (earlier <-chan struct{}) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if held, busy := t.reading[userID]; busy {
		return held
	}
	t.reading[userID] = make(chan struct{})
	return nil
}

func (t *turns) leave(userID int64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	close(t.reading[userID])
	delete(t.reading, userID)
}
