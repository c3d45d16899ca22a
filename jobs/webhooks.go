package jobs

import (
	"context"
	"log/slog"

	"terse/app/webhooks"
)

// SendWebhooks delivers on this node until the context ends. Every worker runs it; leases share out the work.
func SendWebhooks(ctx context.Context, log *slog.Logger, courier *webhooks.Courier) {
	defer courier.Close()
	Repeat(ctx, log, "send webhooks", webhooks.PollEvery, courier.Dispatch)
}
