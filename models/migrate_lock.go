package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/pressly/goose/v3/lock"
)

const (
	migrationLockPatience = time.Hour
	migrationLockRetry    = 100 * time.Millisecond
)

// lockMigrations keeps other nodes from migrating until the transaction ends. Goose's own lock belongs to a session, which
// a pooler does not keep. This one has the same number, so it also excludes a node of 1.0.0.
func lockMigrations(ctx context.Context, pool *sql.DB) (*sql.Tx, error) {
	// Waiting inside the database would take the pooler's connections from the node that is migrating.
	for deadline := time.Now().Add(migrationLockPatience); time.Now().Before(deadline); time.Sleep(migrationLockRetry) {
		tx, err := pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return nil, err
		}
		var locked bool
		if err = tx.QueryRowContext(ctx, "SELECT pg_try_advisory_xact_lock($1)", lock.DefaultLockID).Scan(&locked); err == nil && locked {
			if _, err = tx.ExecContext(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0"); err == nil {
				return tx, nil
			}
		}
		if err := errors.Join(err, tx.Rollback()); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("another node has been migrating for %v", migrationLockPatience)
}
