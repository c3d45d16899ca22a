package auth

import (
	"context"
	"sync"
	"time"

	"terse/models"
)

// activity stores the last UTC day on which each user was here, for the admin's count of active accounts.
// It remembers whom it has stored today, so that their later requests cost neither a write nor a read.
type activity struct {
	mu     sync.Mutex
	day    time.Time
	stored map[int64]bool
}

func (a *activity) note(ctx context.Context, db *models.DB, userID int64) {
	today := db.Now().Truncate(24 * time.Hour)
	if !a.first(today, userID) {
		return
	}
	// A failure is not tried again: a database that cannot be written to must not slow down every read, for the sake of a figure.
	_ = db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		return tx.Exec(`INSERT INTO active_users (user_id, active_at) VALUES (?, ?)
			ON CONFLICT (user_id) DO UPDATE SET active_at = excluded.active_at WHERE active_users.active_at < excluded.active_at`,
			userID, today).Error
	})
}

func (a *activity) first(today time.Time, userID int64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !today.Equal(a.day) {
		a.day, a.stored = today, map[int64]bool{}
	}
	first := !a.stored[userID]
	a.stored[userID] = true
	return first
}
