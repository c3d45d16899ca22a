// Package redirect finds what a short name leads to, from the cache whenever it can.
package redirect

import (
	"context"
	"database/sql"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/maypok86/otter/v2"

	"terse/app/batch"
	"terse/app/changes"
	"terse/app/slugs"
	"terse/models"
)

const (
	// refreshAfter is a backstop: the change feed is what keeps answers right.
	refreshAfter = time.Hour
	// retryRefreshAfter spaces out the attempts while the database is away.
	retryRefreshAfter = 10 * time.Second
	// cacheOverheadBytes is what otter and the allocator add to an entry.
	cacheOverheadBytes = 160
)

// Outcome is the kind of answer that a visit gets.
type Outcome int

// The outcomes of a visit.
const (
	NotFound Outcome = iota
	Live
	Gone
	Blocked
)

// Answer is what a name leads to now. Only a live one has a destination.
type Answer struct {
	Outcome Outcome
	LinkID  int64
	// Destination is as it was typed, and Location is fit for the header.
	Destination, Location string
}

// entry is every spelling of one key, as they were at one position of the change feed.
type entry struct {
	targets  []target
	position int64
	// refreshAt is in Unix seconds.
	refreshAt atomic.Int64
}

// Resolver answers visits.
type Resolver struct {
	db     *models.DB
	feed   *changes.Feed
	cache  *otter.Cache[slugs.Key, *entry]
	lookup *sql.Stmt
	misses batch.Queue[int64, *miss]
}

// NewResolver returns a resolver whose cache takes up to cacheBytes.
func NewResolver(ctx context.Context, db *models.DB, feed *changes.Feed, cacheBytes uint64) (*Resolver, error) {
	lookup, err := db.Prepare(ctx, LookupQuery(db))
	if err != nil {
		return nil, err
	}
	cache, err := otter.New(&otter.Options[slugs.Key, *entry]{MaximumWeight: cacheBytes, Weigher: weigh})
	r := &Resolver{db: db, feed: feed, cache: cache, lookup: lookup}
	r.misses.Run, r.misses.Max = r.load, keysPerLoad
	return r, err
}

func weigh(key slugs.Key, e *entry) uint32 {
	size := cacheOverheadBytes + len(key.Folded)
	for i := range e.targets {
		size += int(unsafe.Sizeof(target{})) + len(e.targets[i].code) + len(e.targets[i].destination)
	}
	return uint32(size)
}

// TrimName returns the name in a path, without what a link picks up when it is copied out of a sentence.
func TrimName(path string) string { return strings.TrimRight(strings.TrimPrefix(path, "/"), "/.,)") }

// Resolve answers a visit to a name. It fails only if the cache cannot answer and the database does not.
func (r *Resolver) Resolve(domainID int64, name string, now time.Time) (Answer, error) {
	if !slugs.Possible(name) {
		return Answer{}, nil
	}
	key := slugs.KeyOf(domainID, name)
	if cached, ok := r.cache.GetIfPresent(key); ok {
		// A tombstone is read again, like a name that is not found: another node may have just given it a link.
		if found := cached.find(name); found != nil && found.linkID != 0 && !r.feed.Outdates(key, found.ownerID, cached.position) {
			r.refreshIfDue(key, cached, now)
			return found.answer(now), nil
		}
	}
	// This load starts after the visit did, so it has seen every change that was acknowledged before.
	missed := miss{folded: key.Folded}
	if err := r.misses.Do(domainID, &missed); err != nil || missed.entry == nil {
		return Answer{}, err
	}
	if found := missed.entry.find(name); found != nil {
		return found.answer(now), nil
	}
	return Answer{}, nil
}

// Remember caches a new link, whose checks began when the change feed was at position.
func (r *Resolver) Remember(link *models.Link, ownerID, position int64) {
	r.store(slugs.KeyOf(link.DomainID, link.Code), &entry{targets: []target{newTarget(link, ownerID, false)}, position: position})
}

// refreshIfDue lets the old entry serve meanwhile, and for as long as the database is away.
func (r *Resolver) refreshIfDue(key slugs.Key, cached *entry, now time.Time) {
	due := cached.refreshAt.Load()
	if now.Unix() >= due && cached.refreshAt.CompareAndSwap(due, now.Add(retryRefreshAfter).Unix()) {
		go func() { _ = r.misses.Do(key.DomainID, &miss{folded: key.Folded}) }()
	}
}

func (r *Resolver) store(key slugs.Key, e *entry) {
	e.refreshAt.Store(r.db.Now().Add(refreshAfter).Unix())
	r.cache.Set(key, e)
}

func (e *entry) find(name string) *target {
	for i := range e.targets {
		if found := &e.targets[i]; found.code == "" || found.code == name {
			return found
		}
	}
	return nil
}
