package redirect

import (
	"time"

	"terse/app/slugs"
)

// absenceLifetime is how long "not found" holds, counted from the start of the read that found nothing. A create
// that cannot reach Redis waits this long, so it is short: enough to share out a name that many are asking for.
const absenceLifetime = 50 * time.Millisecond

// announcementLifetime outlasts the "not found" of any node, also one that runs 1.0.0, where it holds for a second.
const announcementLifetime = 2 * time.Second

// redisEntry is an entry in Redis. With no targets and no AbsentUntil, it only keeps "not found" from being set.
type redisEntry struct {
	Position int64    `json:"position,omitempty"`
	Targets  []target `json:"targets,omitempty"`
	// AbsentUntil backs up the key's own expiry, which would start late if Redis hung before it ran the command.
	AbsentUntil time.Time `json:"absent_until,omitzero"`
}

// redisWrite puts an entry in Redis for a time.
type redisWrite struct {
	key          slugs.Key
	entry        redisEntry
	lifetime     time.Duration
	onlyIfAbsent bool
}

// askRedis answers the misses that it can, and returns the rest.
func (r *Resolver) askRedis(misses []*miss) (rest []*miss) {
	if r.redis == nil {
		return misses
	}
	keys := make([]slugs.Key, len(misses))
	for i, m := range misses {
		keys[i] = m.key
	}
	entries, err := r.redis.get(keys)
	if err != nil {
		return misses
	}
	for i, m := range misses {
		stored := entries[i]
		if m.refresh || stored == nil {
			rest = append(rest, m)
			continue
		}
		cached := &entry{targets: stored.Targets, position: stored.Position}
		if m.found = r.current(cached, m.key, m.name); m.found != nil {
			r.store(m.key, cached)
		} else if !time.Now().Before(stored.AbsentUntil) {
			rest = append(rest, m)
			continue
		}
		m.countIn(&r.counts.redis)
	}
	return rest
}

// tellRedis shares what the primary said in a read that began at readAt.
func (r *Resolver) tellRedis(misses []*miss, entries map[string]*entry, readAt time.Time) {
	if r.redis == nil {
		return
	}
	absentUntil := readAt.Add(absenceLifetime)
	var writes []redisWrite
	for _, m := range misses {
		if loaded := entries[m.key.Folded]; loaded != nil {
			writes = append(writes, redisWrite{
				key: m.key, entry: redisEntry{Position: loaded.position, Targets: loaded.targets}, lifetime: refreshAfter,
			})
		} else if left := time.Until(absentUntil); left >= time.Millisecond {
			writes = append(writes, redisWrite{key: m.key, entry: redisEntry{AbsentUntil: absentUntil}, lifetime: left, onlyIfAbsent: true})
		}
	}
	_ = r.redis.set(writes)
}

// Announce makes names that have just been committed work on every node. It overwrites any "not
// found" in Redis or, if Redis does not answer, waits until that would have ended.
func (r *Resolver) Announce(keys ...slugs.Key) {
	if r.redis == nil || len(keys) == 0 {
		return
	}
	absenceEnds := time.Now().Add(absenceLifetime)
	writes := make([]redisWrite, len(keys))
	for i, key := range keys {
		writes[i] = redisWrite{key: key, lifetime: announcementLifetime}
	}
	if r.redis.set(writes) != nil {
		time.Sleep(time.Until(absenceEnds))
	}
}
