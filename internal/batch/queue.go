// Package batch lets concurrent callers share one trip to the database.
package batch

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"terse/internal/panics"
)

// ErrOverdue is the error of a batch that was not run, because it had waited for longer than its queue's Patience.
var ErrOverdue = errors.New("the work waited too long for its turn")

// Queue runs work in batches, one at a time for each key. A batch is whatever arrived while the
// last one ran, so a lone caller waits for nobody, and every batch starts after its callers did.
type Queue[Key comparable, Work any] struct {
	// Run does a batch of up to Max items. All of its callers get its error.
	Run func(Key, []Work) error
	Max int
	// Patience, unless it is zero, keeps a backlog from growing while every batch runs into a time-out.
	Patience time.Duration

	mu sync.Mutex
	// waiting has an entry for each key that is being drained.
	waiting map[Key][]*pending[Work]
}

type pending[Work any] struct {
	work  []Work
	since time.Time
	done  chan struct{}
	err   error
}

// Do adds items to the next batch that has room for all of them, and waits for it.
func (q *Queue[Key, Work]) Do(key Key, work ...Work) error {
	q.mu.Lock()
	batches, draining := q.waiting[key]
	if len(batches) == 0 || len(batches[len(batches)-1].work)+len(work) > q.Max {
		batches = append(batches, &pending[Work]{since: time.Now(), done: make(chan struct{})})
	}
	mine := batches[len(batches)-1]
	mine.work = append(mine.work, work...)
	if q.waiting == nil {
		q.waiting = map[Key][]*pending[Work]{}
	}
	q.waiting[key] = batches
	q.mu.Unlock()

	if !draining {
		go q.drain(key)
	}
	<-mine.done
	return mine.err
}

func (q *Queue[Key, Work]) drain(key Key) {
	for {
		runtime.Gosched() // Callers that are ready to run can still join.
		q.mu.Lock()
		batches := q.waiting[key]
		if len(batches) == 0 {
			delete(q.waiting, key)
			q.mu.Unlock()
			return
		}
		q.waiting[key] = batches[1:]
		q.mu.Unlock()
		q.run(key, batches[0])
	}
}

func (q *Queue[Key, Work]) run(key Key, batch *pending[Work]) {
	defer close(batch.done)
	if q.Patience > 0 && time.Since(batch.since) > q.Patience {
		batch.err = ErrOverdue
		return
	}
	batch.err = panics.Catch(func() error { return q.Run(key, batch.work) })
}
