package domains

import (
	"context"
	"fmt"
	"time"

	"terse/internal/lease"
	"terse/models"
)

const lockRetry = 250 * time.Millisecond

// A lease that lapses costs a second order at worst.
var certificateLease = lease.Kind{Table: "certificate_locks", Key: "name", Until: "expires_at", Length: 30 * time.Second}

// Lock waits for a lock, and renews its lease until Unlock.
func (s *CertificateStorage) Lock(ctx context.Context, name string) error {
	held, err := s.take(ctx, name)
	for ; held == nil && err == nil; held, err = s.take(ctx, name) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockRetry):
		}
	}
	if err != nil {
		return err
	}
	stopRenewing := held.KeepRenewing(ctx)
	s.held.Store(name, func(ctx context.Context) error {
		stopRenewing()
		return s.db.Write(ctx, func(tx *models.Tx) error { return held.Row(tx.DB).Delete(nil).Error })
	})
	return nil
}

// Unlock releases a lock that this node holds.
func (s *CertificateStorage) Unlock(ctx context.Context, name string) error {
	held, _ := s.held.LoadAndDelete(name)
	release, ok := held.(func(context.Context) error)
	if !ok {
		return fmt.Errorf("the lock %q is not held", name)
	}
	return release(context.WithoutCancel(ctx))
}

func (s *CertificateStorage) take(ctx context.Context, name string) (held *lease.Lease, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) (err error) {
		const free = "INSERT INTO certificate_locks (name, holder, expires_at) VALUES (?, '', ?) ON CONFLICT (name) DO NOTHING"
		if err := tx.Exec(free, name, s.db.Now()).Error; err != nil {
			return err
		}
		if held, err = lease.TakeIn(tx, s.db, certificateLease, name); held == nil {
			return err
		}
		// A node of 1.0.0 knows its lock by this column, and must not take a lapsed one for its own.
		return held.Row(tx.DB).UpdateColumn("holder", "").Error
	})
	return held, err
}
