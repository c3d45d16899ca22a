package redirect

import (
	"context"
	"encoding/json"

	goredis "github.com/redis/go-redis/v9"

	"terse/app/slugs"
	"terse/internal/redis"
)

// redisCache keeps entries as JSON, with one trip for any number of them.
type redisCache struct{ redis *redis.Client }

func (c redisCache) name(key slugs.Key) string { return c.redis.Prefix + "slug:" + key.String() }

func (c redisCache) get(keys []slugs.Key) ([]*redisEntry, error) {
	replies := make([]*goredis.StringCmd, len(keys))
	err := c.pipeline(func(ctx context.Context, pipe goredis.Pipeliner) {
		for i, key := range keys {
			replies[i] = pipe.Get(ctx, c.name(key))
		}
	})
	if err != nil {
		return nil, err
	}
	entries := make([]*redisEntry, len(keys))
	for i, reply := range replies {
		if stored := new(redisEntry); json.Unmarshal([]byte(reply.Val()), stored) == nil {
			entries[i] = stored
		}
	}
	return entries, nil
}

func (c redisCache) set(writes []redisWrite) error {
	return c.pipeline(func(ctx context.Context, pipe goredis.Pipeliner) {
		for _, write := range writes {
			encoded, _ := json.Marshal(write.entry) // It holds nothing that can fail.
			if write.onlyIfAbsent {
				pipe.SetNX(ctx, c.name(write.key), encoded, write.lifetime)
			} else {
				pipe.Set(ctx, c.name(write.key), encoded, write.lifetime)
			}
		}
	})
}

func (c redisCache) pipeline(fill func(context.Context, goredis.Pipeliner)) error {
	return c.redis.Do(func(ctx context.Context, client goredis.UniversalClient) error {
		pipe := client.Pipeline()
		fill(ctx, pipe)
		_, err := pipe.Exec(ctx)
		return err
	})
}
