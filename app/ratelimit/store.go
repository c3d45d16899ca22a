package ratelimit

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/ulule/limiter/v3"
	"github.com/ulule/limiter/v3/drivers/store/common"
)

// maxWindows bounds the memory that any number of callers can take. The cache keeps the busiest.
const maxWindows = 100_000

type window struct {
	count int64
	ends  time.Time
}

// localStore is a limiter.Store. The library's own memory store has no bound, and reads the real clock.
type localStore struct {
	windows *otter.Cache[string, window]
	now     func() time.Time
}

func newLocalStore(now func() time.Time) *localStore {
	return &localStore{windows: otter.Must(&otter.Options[string, window]{MaximumSize: maxWindows}), now: now}
}

func (s *localStore) Get(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.Increment(ctx, key, 1, rate)
}

func (s *localStore) Peek(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	return s.Increment(ctx, key, 0, rate)
}

func (s *localStore) Reset(ctx context.Context, key string, rate limiter.Rate) (limiter.Context, error) {
	s.windows.Invalidate(key)
	return s.Peek(ctx, key, rate)
}

func (s *localStore) Increment(_ context.Context, key string, count int64, rate limiter.Rate) (limiter.Context, error) {
	now := s.now()
	current, _ := s.windows.Compute(key, func(w window, _ bool) (window, otter.ComputeOp) {
		if !now.Before(w.ends) {
			w = window{ends: now.Add(rate.Period)}
		}
		w.count += count
		return w, otter.WriteOp
	})
	return common.GetContextFromState(now, rate, current.ends, current.count), nil
}
