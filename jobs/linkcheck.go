package jobs

import (
	"context"
	"log/slog"

	"terse/app/linkcheck"
)

// CheckLinks fetches destinations on this node until the context ends. Every worker runs it; leases share out the work.
func CheckLinks(ctx context.Context, log *slog.Logger, patrol *linkcheck.Patrol) {
	defer patrol.Close()
	Repeat(ctx, log, "watch pages", linkcheck.PollEvery, patrol.Dispatch)
}
