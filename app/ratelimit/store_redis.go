package ratelimit

import (
	"context"
	"sync/atomic"

	goredis "github.com/redis/go-redis/v9"
	"github.com/ulule/limiter/v3"
	redisstore "github.com/ulule/limiter/v3/drivers/store/redis"

	"terse/internal/redis"
)

// redisStore counts in Redis, so that a limit holds across nodes. It counts locally too, so that
// when Redis goes away each node carries on from what it has seen.
type redisStore struct {
	*localStore
	redis *redis.Client
	// remote is made on first use, because its constructor fails while Redis is down.
	remote atomic.Pointer[limiter.Store]
}

func (s *redisStore) Get(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.Increment(ctx, key, 1, rate)
}

func (s *redisStore) Peek(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.both(ctx, func(ctx context.Context, store limiter.Store) (limiter.Context, error) {
		return store.Peek(ctx, key, rate)
	})
}

func (s *redisStore) Reset(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.both(ctx, func(ctx context.Context, store limiter.Store) (limiter.Context, error) {
		return store.Reset(ctx, key, rate)
	})
}

func (s *redisStore) Increment(ctx context.Context, key string, count int64, rate limiter.Rate) (limiter.Context, error) {
	return s.both(ctx, func(ctx context.Context, store limiter.Store) (limiter.Context, error) {
		return store.Increment(ctx, key, count, rate)
	})
}

func (s *redisStore) both(
	ctx context.Context, count func(context.Context, limiter.Store) (limiter.Context, error),
) (limiter.Context, error) {
	state, err := count(ctx, s.localStore)
	_ = s.redis.Do(func(ctx context.Context, client goredis.UniversalClient) error {
		remote, err := s.remoteStore(client)
		if err != nil {
			return err
		}
		counted, err := count(ctx, remote)
		if err == nil && (counted.Reached || counted.Remaining < state.Remaining) {
			state = counted
		}
		return err
	})
	return state, err
}

func (s *redisStore) remoteStore(client goredis.UniversalClient) (limiter.Store, error) {
	if remote := s.remote.Load(); remote != nil {
		return *remote, nil
	}
	remote, err := redisstore.NewStoreWithOptions(boundedClient{client}, limiter.StoreOptions{Prefix: s.redis.Prefix + "limit"})
	if err == nil {
		s.remote.Store(&remote)
	}
	return remote, err
}

// boundedClient gives a deadline to the scripts that the store's constructor loads without one.
type boundedClient struct{ goredis.UniversalClient }

func (c boundedClient) ScriptLoad(ctx context.Context, script string) *goredis.StringCmd {
	ctx, cancel := context.WithTimeout(ctx, redis.CallTimeout)
	defer cancel()
	return c.UniversalClient.ScriptLoad(ctx, script)
}

// UseRedis makes the limits hold across the nodes that use this Redis. Visits stay limited by each node alone.
// It is no method, so that the packages that use a Service need not compile go-redis's generics.
func UseRedis(s *Service, redis *redis.Client) {
	s.store = &redisStore{localStore: newLocalStore(s.now), redis: redis}
}
