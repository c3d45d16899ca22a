package server

import (
	"context"
	"errors"
	"time"

	"terse/app/folding"
	"terse/auth"
	"terse/jobs"
)

func (s *Server) schedule() []jobs.Job {
	return []jobs.Job{
		{Name: "expire links", Every: time.Minute, Run: func(ctx context.Context) error {
			return errors.Join(s.Plans.ReleaseExpired(ctx), s.Links.PurgeExpired(ctx))
		}},
		{Name: "erase old click detail", Every: time.Hour, Run: func(ctx context.Context) error {
			return errors.Join(folding.EraseOldVisitors(ctx, s.DB), folding.EraseOldDetail(ctx, s.DB))
		}},
		{Name: "delete old sessions", Every: time.Hour, Run: func(ctx context.Context) error { return auth.DeleteExpired(ctx, s.DB) }},
		{Name: "prune the change feed", Every: 10 * time.Minute, Run: s.Feed.Prune},
	}
}
