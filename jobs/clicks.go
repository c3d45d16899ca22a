package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"terse/app/clicks"
	"terse/app/clicks/folding"
)

const (
	sealEvery = 500 * time.Millisecond
	foldEvery = 100 * time.Millisecond
	// A fold rests for a multiple of the time that it took. Under load that makes batches larger, which makes each click
	// cheaper. The multiple is large because the visits that meet a fold are the slowest, and so decide the p99.
	restFactor = 50
	maxRest    = 3 * time.Second
	// adoptEvery is how soon the journal of a neighbour that has crashed is folded.
	adoptEvery = 5 * time.Second
)

// FoldClicks syncs and folds this node's journal, and any that other processes left under root, until the context ends.
func FoldClicks(ctx context.Context, log *slog.Logger, folder *folding.Folder, journal *clicks.Journal, root string) {
	var running sync.WaitGroup
	// Sealing has its own goroutine, so that syncing goes on while the database hangs.
	running.Go(func() {
		Repeat(ctx, log, "sync the click journal", sealEvery, func(context.Context) error { return journal.Seal() })
	})
	running.Go(func() {
		var reported int64
		complaints := rate.Sometimes{Interval: complainEvery}
		for sleep(ctx, sealEvery) {
			if lost := journal.Lost(); lost != reported {
				complaints.Do(func() {
					reported = lost
					log.Error("visits were redirected but not counted: the journal is full or cannot be written", "total", lost)
				})
			}
		}
	})
	var adopted time.Time
	Repeat(ctx, log, "fold clicks", foldEvery, func(ctx context.Context) (err error) {
		started := time.Now()
		if started.Sub(adopted) >= adoptEvery {
			adopted, err = started, folder.FinishAbandoned(ctx, root)
		}
		err = errors.Join(err, folder.Drain(ctx, journal.Backlog))
		rest(ctx, journal, min(restFactor*time.Since(started), maxRest))
		return err
	})
	running.Wait()
}

// rest ends early once visits stop, since there is then nobody to leave the processor to.
func rest(ctx context.Context, journal *clicks.Journal, length time.Duration) {
	for ; length > 0; length -= foldEvery {
		if before := journal.Bytes(); !sleep(ctx, min(length, foldEvery)) || journal.Bytes() == before {
			return
		}
	}
}
