// Package jobs says when background work runs. The work itself lives in app.
package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"terse/models"
)

const (
	tick = 250 * time.Millisecond
	// retryAfter is the wait when the database could not say whose turn it is.
	retryAfter = 10 * time.Second
)

// Job is work that one node of the cluster does in each period. It must be safe to run twice.
type Job struct {
	Name  string
	Every time.Duration
	Run   func(context.Context) error
}

// Schedule runs jobs until the context ends, and then waits for them.
func Schedule(ctx context.Context, db *models.DB, log *slog.Logger, jobs ...Job) {
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() {
			var due time.Time
			Repeat(ctx, log, job.Name, tick, func(ctx context.Context) error {
				now := db.Now()
				if now.Before(due) {
					return nil
				}
				due = now.Add(retryAfter)
				mine, next, err := claim(ctx, db, job, now)
				if err != nil {
					return err
				}
				if due = next; !mine {
					return nil
				}
				return job.Run(ctx)
			})
		})
	}
	running.Wait()
}

// claim moves the job's due time on, which only one node can do.
func claim(ctx context.Context, db *models.DB, job Job, now time.Time) (mine bool, next time.Time, err error) {
	due := models.Counter{Name: "job:" + job.Name}
	err = db.Write(ctx, func(tx *models.Tx) error {
		moved := tx.Exec(`INSERT INTO counters (name, value) VALUES (?, ?)
			ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE counters.value <= ?`, due.Name, now.Add(job.Every).Unix(), now.Unix())
		if mine = moved.RowsAffected == 1; moved.Error != nil {
			return moved.Error
		}
		return tx.Take(&due).Error
	})
	return mine, time.Unix(due.Value, 0), err
}
