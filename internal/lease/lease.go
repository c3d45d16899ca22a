// Package lease lets one worker at a time, on any node, work on a row. A lease is a time in the row, so that of a worker
// which has died simply runs out. The time is also the holder's token: a lease that has passed on can change nothing.
package lease

import (
	"context"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/internal/panics"
	"terse/models"
)

// Kind says where a table keeps its leases.
type Kind struct {
	// Key is the column that names a row, and Until the one that holds the lease's end.
	Table, Key, Until string
	// Length is how long a dead worker's row waits for another.
	Length time.Duration
}

// Lease is a hold on one row. It is for one goroutine at a time.
type Lease struct {
	kind  Kind
	db    *models.DB
	row   clause.Eq
	until time.Time
}

// Take leases a row that is free and meets the conditions, or else returns nil.
func Take[Key int64 | string](ctx context.Context, db *models.DB, kind Kind, key Key, conditions ...clause.Expression) (*Lease, error) {
	var taken *Lease
	err := db.Write(ctx, func(tx *models.Tx) (err error) {
		taken, err = TakeIn(tx, db, kind, key, conditions...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return taken, nil
}

// TakeIn is Take in a transaction that does more.
func TakeIn[Key int64 | string](tx *models.Tx, db *models.DB, kind Kind, key Key, conditions ...clause.Expression) (*Lease, error) {
	now := db.Now()
	l := &Lease{kind: kind, db: db, row: clause.Eq{Column: kind.Key, Value: key}, until: now.Add(kind.Length)}
	free := tx.Table(kind.Table).Where(clause.And(append(conditions, l.row, clause.Lte{Column: kind.Until, Value: now})...))
	if taken := free.UpdateColumn(kind.Until, l.until); taken.RowsAffected == 0 {
		return nil, taken.Error
	}
	return l, nil
}

// Until is when the lease runs out.
func (l *Lease) Until() time.Time { return l.until }

// Row selects the leased row, or nothing once the lease has passed to another worker.
func (l *Lease) Row(db *gorm.DB) *gorm.DB {
	return db.Table(l.kind.Table).Where(l.row).Where(clause.Eq{Column: l.kind.Until, Value: l.until})
}

// Renew gives the lease its full length again.
func (l *Lease) Renew(tx *models.Tx) error {
	until := l.db.Now().Add(l.kind.Length)
	renewed := l.Row(tx.DB).UpdateColumn(l.kind.Until, until)
	if renewed.RowsAffected == 1 {
		tx.AfterCommit(func() { l.until = until })
	}
	return renewed.Error
}

// KeepRenewing renews the lease in the background until stop is called, which must be before the lease is used again.
// A renewal that fails is not reported, so the work must be safe, if wasteful, for two workers to do.
func (l *Lease) KeepRenewing(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(l.kind.Length / 3):
				_ = panics.Catch(func() error { return l.db.Write(ctx, l.Renew) })
			}
		}
	})
	return func() { cancel(); renewing.Wait() }
}

// Release frees the row at once, even if the context has ended.
func (l *Lease) Release(ctx context.Context) error {
	return l.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		return l.Row(tx.DB).UpdateColumn(l.kind.Until, l.db.Now()).Error
	})
}
