package jobs

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"terse/internal/panics"
)

// complainEvery keeps an outage from filling the log.
const complainEvery = 10 * time.Second

// Repeat runs work on this node, at once and then after each pause, until the context ends. A panic fails only that run.
func Repeat(ctx context.Context, log *slog.Logger, name string, pause time.Duration, work func(context.Context) error) {
	complaints := rate.Sometimes{Interval: complainEvery}
	for {
		if err := panics.Catch(func() error { return work(ctx) }); err != nil && ctx.Err() == nil {
			complaints.Do(func() { log.Error("background work failed", "job", name, "error", err) })
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) (slept bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
