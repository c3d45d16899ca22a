package redirect

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/slugs"
	"terse/internal/redis"
)

func TestACreateWaitsOnlyAMomentWithoutRedis(t *testing.T) {
	redis, err := redis.Open("redis://127.0.0.1:1", "epoch", slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	require.NoError(t, redis.Close())
	resolver, key := &Resolver{redis: redisCache{redis}}, slugs.KeyOf(0, "guide")
	resolver.Announce(key)
	require.False(t, redis.Up())

	synctest.Test(t, func(t *testing.T) { // The clock in here moves only for a sleep.
		start := time.Now()
		resolver.Announce(key)
		require.Equal(t, 50*time.Millisecond, time.Since(start))
	})
}
