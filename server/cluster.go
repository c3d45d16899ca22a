package server

import (
	"context"
	"encoding/hex"
	"time"

	"terse/app/config"
	"terse/app/invalidation"
	"terse/internal/redis"
	"terse/jobs"
	"terse/models"
)

const (
	warmLinks   = 10_000
	warmTimeout = 5 * time.Second
)

func (s *Server) openRedis(ctx context.Context) error {
	if s.Config.RedisURL == "" {
		return nil
	}
	epoch, err := s.DB.Secret(ctx, models.EpochSecret)
	if err != nil {
		return err
	}
	s.Redis, err = redis.Open(s.Config.RedisURL, hex.EncodeToString(epoch[:4]), s.Log)
	return err
}

// warm readies the caches before the first request. A node serves without it, only more slowly.
func (s *Server) warm(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, warmTimeout)
	defer cancel()
	if s.Redis != nil {
		if err := s.Feed.Replay(ctx); err != nil {
			s.Log.Warn("the change feed could not be replayed", "error", err)
		}
	}
	if !s.Config.Role.Includes(config.RoleRedirect) {
		return
	}
	busiest, err := s.Analytics.Busiest(ctx, warmLinks)
	if err == nil {
		err = s.Resolver.Warm(ctx, busiest)
	}
	if err != nil {
		s.Log.Warn("the cache could not be warmed", "error", err)
	}
}

// watchers keep this node in touch with what it shares with the others.
func (s *Server) watchers(ctx context.Context) []func() {
	watchers := []func(){
		func() { jobs.Repeat(ctx, s.Log, "read the change feed", invalidation.PollInterval, s.Feed.CatchUp) },
		func() {
			jobs.Repeat(ctx, s.Log, "read the custom domains", invalidation.PollInterval, s.Hosts.Refresh)
		},
		func() { jobs.Repeat(ctx, s.Log, "read the site's values", invalidation.PollInterval, s.Site.Refresh) },
		func() { s.Shedder.Watch(ctx, s.Resolver.Served) },
	}
	if s.DB.Postgres() {
		watchers = append(watchers, func() { jobs.Repeat(ctx, s.Log, "find the primary database", models.WatchInterval, s.DB.WatchPrimary) })
	}
	if s.Redis != nil {
		watchers = append(watchers, func() { jobs.Repeat(ctx, s.Log, "probe Redis", redis.ProbeInterval, s.Redis.Probe) })
	}
	return watchers
}
