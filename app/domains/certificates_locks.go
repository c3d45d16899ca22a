package certificates

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"terse/app/panics"
	"terse/models"
)

const (
	// lease is how long the lock of a node that has died keeps the others waiting.
	lease     = 30 * time.Second
	lockRetry = 250 * time.Millisecond
)

// Lock waits for a lock, and renews its lease until Unlock.
func (s *Storage) Lock(ctx context.Context, name string) error {
	holder := rand.Text()
	for {
		taken, err := s.take(ctx, name, holder)
		if err != nil {
			return err
		}
		if taken {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockRetry):
		}
	}
	holding, stop := context.WithCancel(context.WithoutCancel(ctx))
	go s.renew(holding, name, holder)
	s.held.Store(name, func(ctx context.Context) error {
		stop()
		return s.DB.Write(ctx, func(tx *models.Tx) error {
			return tx.Exec("DELETE FROM certificate_locks WHERE name = ? AND holder = ?", name, holder).Error
		})
	})
	return nil
}

// Unlock releases a lock that this node holds.
func (s *Storage) Unlock(ctx context.Context, name string) error {
	held, _ := s.held.LoadAndDelete(name)
	release, ok := held.(func(context.Context) error)
	if !ok {
		return fmt.Errorf("the lock %q is not held", name)
	}
	return release(context.WithoutCancel(ctx))
}

func (s *Storage) take(ctx context.Context, name, holder string) (taken bool, err error) {
	now := s.DB.Now()
	err = s.DB.Write(ctx, func(tx *models.Tx) error {
		written := tx.Exec(`INSERT INTO certificate_locks (name, holder, expires_at) VALUES (?, ?, ?)
			ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
			WHERE certificate_locks.expires_at <= ?`, name, holder, now.Add(lease), now)
		taken = written.RowsAffected == 1
		return written.Error
	})
	return taken, err
}

func (s *Storage) renew(ctx context.Context, name, holder string) {
	extend := func(tx *models.Tx) error {
		return tx.Exec("UPDATE certificate_locks SET expires_at = ? WHERE name = ? AND holder = ?", s.DB.Now().Add(lease), name, holder).Error
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lease / 3):
			// A lapsed lease costs a second order at worst.
			_ = panics.Catch(func() error { return s.DB.Write(ctx, extend) })
		}
	}
}
