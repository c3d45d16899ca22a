package redirect

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"terse/app/invalidation"
	"terse/app/slugs"
	"terse/internal/batch"
	"terse/internal/redis"
	"terse/models"
)

const (
	// refreshAfter is a backstop: the change feed is what keeps answers right.
	refreshAfter = time.Hour
	// retryRefreshAfter spaces out the attempts while the database is away.
	retryRefreshAfter = 10 * time.Second
)

// Outcome is the kind of answer that a visit gets.
type Outcome int

// The outcomes of a visit.
const (
	NotFound Outcome = iota
	Live
	Gone
	Blocked
	Fallback
	NotStarted
	// UsedUp is Ended for all but the visitor who has just used a click.
	UsedUp
)

// Answer is what a name leads to now. Only a live one, a used-up one and a fallback have a destination.
type Answer struct {
	Outcome Outcome
	LinkID  int64
	// Destination is as it was typed, and Location is fit for the header.
	Destination, Location string
	OwnerID               int64
	Site                  invalidation.SiteHash
	// SharedFor is how long a live answer holds for every visitor, unless the link is changed.
	SharedFor time.Duration
	// Control is nil for a plain link. It is shared, and must not be changed.
	Control *models.Control
	// Rest is what a link that forwards paths leaves of the visited one, from its slash on.
	Rest string
	// WebLocation is for the visitors who lack the app that Location opens.
	WebLocation string
}

// remoteCache keeps go-redis's types out of Resolver, as hashedCache does otter's.
type remoteCache interface {
	// get returns each key's entry, which is nil if it has none.
	get(keys []slugs.Key) ([]*redisEntry, error)
	set(writes []redisWrite) error
}

// Resolver finds what a name leads to: from its own cache, then Redis, then the primary, and while that is away, the replica.
type Resolver struct {
	db    *models.DB
	feed  *invalidation.Feed
	cache *localCache
	// redis is nil if there is none.
	redis  remoteCache
	lookup *models.Lookup
	misses batch.Queue[int64, *miss]
	// primaryRestsUntil is in Unix nanoseconds.
	primaryRestsUntil atomic.Int64
	counts            struct{ local, redis, primary, replica atomic.Int64 }
}

// NewResolver returns a resolver whose own cache takes up to cacheBytes.
func NewResolver(ctx context.Context, db *models.DB, feed *invalidation.Feed, redis *redis.Client, cacheBytes uint64) (*Resolver, error) {
	lookup, err := db.Prepare(ctx, LookupQuery(db))
	if err != nil {
		return nil, err
	}
	cache, err := newLocalCache(cacheBytes)
	r := &Resolver{db: db, feed: feed, cache: cache, lookup: lookup}
	if redis != nil {
		r.redis = redisCache{redis}
	}
	r.misses.Run, r.misses.Max, r.misses.Patience = r.load, keysPerLoad, longestWait
	return r, err
}

// Lookups counts the answers so far, by where they came from: local, redis, primary or replica.
func (r *Resolver) Lookups() map[string]int64 {
	return map[string]int64{
		"local": r.counts.local.Load(), "redis": r.counts.redis.Load(), "primary": r.counts.primary.Load(), "replica": r.counts.replica.Load(),
	}
}

// Served is the sum of Lookups.
func (r *Resolver) Served() int64 {
	return r.counts.local.Load() + r.counts.redis.Load() + r.counts.primary.Load() + r.counts.replica.Load()
}

// strayEnd is what a link picks up when it is copied out of a sentence.
const strayEnd = "/.,)"

// TrimName returns the name in a path, without a stray end.
func TrimName(path string) string { return strings.TrimRight(strings.TrimPrefix(path, "/"), strayEnd) }

// Resolve answers a visit to a name, which may lie beneath that of a link that forwards paths. It fails only if the cache cannot answer
// and the database does not.
func (r *Resolver) Resolve(domainID int64, name string, now time.Time) (Answer, error) {
	if strings.Contains(name, "/") {
		return r.resolveNested(domainID, name, now)
	}
	if !slugs.Possible(name) {
		return Answer{}, nil
	}
	if found := r.cached(domainID, name, now); found != nil {
		r.counts.local.Add(1)
		return found.answer(now), nil
	}
	// This load starts after the visit did, so it has seen every link that was acknowledged before.
	missed := miss{key: slugs.KeyOf(domainID, name), name: name}
	if err := r.misses.Do(domainID, &missed); err != nil || missed.found == nil {
		return Answer{}, cmp.Or(err, missed.err)
	}
	return missed.found.answer(now), nil
}

func (r *Resolver) cached(domainID int64, name string, now time.Time) *target {
	cached := r.cache.get(domainID, name)
	if cached == nil {
		return nil
	}
	found := r.current(cached, cached.key, name)
	if found != nil {
		r.refreshIfDue(name, cached, now)
	}
	return found
}

// current returns what a cached entry has for a name, unless that has changed since. A tombstone
// is never taken from a cache: another node may have just given it a link.
func (r *Resolver) current(cached *entry, key slugs.Key, name string) *target {
	found := cached.find(name)
	if found == nil || found.LinkID == 0 || r.feed.OutdatesLink(key, found.OwnerID, found.Site, cached.position) {
		return nil
	}
	return found
}

// Remember caches a new link, whose checks began when the change feed was at position.
func (r *Resolver) Remember(link *models.Link, ownerID, position int64) {
	r.store(slugs.KeyOf(link.DomainID, link.Code), &entry{targets: []target{newTarget(link, ownerID, false)}, position: position})
}

// refreshIfDue lets the old entry serve meanwhile, and for as long as the database is away.
func (r *Resolver) refreshIfDue(name string, cached *entry, now time.Time) {
	due := cached.refreshAt.Load()
	if now.Unix() >= due && cached.refreshAt.CompareAndSwap(due, now.Add(retryRefreshAfter).Unix()) {
		missed := &miss{key: cached.key, name: strings.Clone(name), refresh: true}
		go func() { _ = r.misses.Do(cached.key.DomainID, missed) }()
	}
}

func (r *Resolver) store(key slugs.Key, e *entry) {
	kept := e.packed(key)
	kept.refreshAt.Store(r.db.Now().Add(refreshAfter).Unix())
	r.cache.set(kept)
}
