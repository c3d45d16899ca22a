package jobs

import (
	"context"
	"log/slog"

	"terse/app/watch"
)

// WatchPages fetches destinations on this node until the context ends. Every worker runs it; leases share out the work.
func WatchPages(ctx context.Context, log *slog.Logger, service *watch.Service) {
	patrol := service.NewPatrol(log)
	defer patrol.Close()
	Repeat(ctx, log, "watch pages", watch.PollEvery, patrol.Dispatch)
}
