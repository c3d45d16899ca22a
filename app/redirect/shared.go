package redirect

import (
	"context"
	"encoding/json"
	"time"

	"github.com/redis/go-redis/v9"

	"terse/app/slugs"
)

// absenceLifetime is how long "not found" holds, counted from the start of the read that found nothing.
const absenceLifetime = time.Second

// sharedEntry is an entry in Redis. With no targets and no AbsentUntil, it only keeps "not found" from being set.
type sharedEntry struct {
	Position int64    `json:"position,omitempty"`
	Targets  []target `json:"targets,omitempty"`
	// AbsentUntil backs up the key's own expiry, which would start late if Redis hung before it ran the command.
	AbsentUntil time.Time `json:"absent_until,omitzero"`
}

func (r *Resolver) sharedKey(key slugs.Key) string { return r.redis.Prefix + "slug:" + key.String() }

// askRedis answers the misses that it can, and returns the rest.
func (r *Resolver) askRedis(misses []*miss) (rest []*miss) {
	if r.redis == nil {
		return misses
	}
	replies := make([]*redis.StringCmd, len(misses))
	err := r.pipeline(func(ctx context.Context, pipe redis.Pipeliner) {
		for i, m := range misses {
			replies[i] = pipe.Get(ctx, r.sharedKey(m.key))
		}
	})
	if err != nil {
		return misses
	}
	for i, m := range misses {
		var stored sharedEntry
		if m.refresh || json.Unmarshal([]byte(replies[i].Val()), &stored) != nil {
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
		r.counts.shared.Add(1)
	}
	return rest
}

// tellRedis shares what the primary said in a read that began at readAt.
func (r *Resolver) tellRedis(misses []*miss, entries map[string]*entry, readAt time.Time) {
	if r.redis == nil {
		return
	}
	absentUntil := readAt.Add(absenceLifetime)
	_ = r.pipeline(func(ctx context.Context, pipe redis.Pipeliner) {
		for _, m := range misses {
			if loaded := entries[m.key.Folded]; loaded != nil {
				pipe.Set(ctx, r.sharedKey(m.key), encode(sharedEntry{Position: loaded.position, Targets: loaded.targets}), refreshAfter)
			} else if left := time.Until(absentUntil); left >= time.Millisecond {
				pipe.SetNX(ctx, r.sharedKey(m.key), encode(sharedEntry{AbsentUntil: absentUntil}), left)
			}
		}
	})
}

// Announce makes names that have just been committed work on every node. It overwrites any "not
// found" in Redis or, if Redis does not answer, waits until that would have ended.
func (r *Resolver) Announce(keys ...slugs.Key) {
	if r.redis == nil || len(keys) == 0 {
		return
	}
	absenceEnds := time.Now().Add(absenceLifetime)
	err := r.pipeline(func(ctx context.Context, pipe redis.Pipeliner) {
		for _, key := range keys {
			pipe.Set(ctx, r.sharedKey(key), encode(sharedEntry{}), 2*absenceLifetime)
		}
	})
	if err != nil {
		time.Sleep(time.Until(absenceEnds))
	}
}

func (r *Resolver) pipeline(fill func(context.Context, redis.Pipeliner)) error {
	return r.redis.Do(func(ctx context.Context, client redis.UniversalClient) error {
		pipe := client.Pipeline()
		fill(ctx, pipe)
		_, err := pipe.Exec(ctx)
		return err
	})
}

func encode(stored sharedEntry) []byte {
	encoded, _ := json.Marshal(stored) // It holds nothing that can fail.
	return encoded
}
