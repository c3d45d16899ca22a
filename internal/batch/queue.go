// Package batch lets concurrent callers share one trip to the database.
package batch

import (
	"runtime"
	"sync"

	"terse/internal/panics"
)

// Queue runs work in batches, one at a time for each key. A batch is whatever arrived while the
// last one ran, so a lone caller waits for nobody, and every batch starts after its callers did.
type Queue[Key comparable, Work any] struct {
	// Run does a batch of up to Max items. All of its callers get its error.
	Run func(Key, []Work) error
	Max int

	mu sync.Mutex
	// waiting has an entry for each key that is being drained.
	waiting map[Key][]*pending[Work]
}

type pending[Work any] struct {
	work []Work
	done chan struct{}
	err  error
}

// Do adds items to the next batch that has room for all of them, and waits for it.
func (q *Queue[Key, Work]) Do(key Key, work ...Work) error {
	q.mu.Lock()
	batches, draining := q.waiting[key]
	if len(batches) == 0 || len(batches[len(batches)-1].work)+len(work) > q.Max {
		batches = append(batches, &pending[Work]{done: make(chan struct{})})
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
	batch.err = panics.Catch(func() error { return q.Run(key, batch.work) })
}
