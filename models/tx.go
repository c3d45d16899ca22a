package models

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Tx is a write transaction.
//
// To rule out deadlocks on PostgreSQL, locks are taken in one order: admins, the site, a tier, a workspace, users by id,
// the lifting of blocks, slugs, statistics, and last the change feed's counter.
type Tx struct {
	*gorm.DB
	db           *DB
	deadline     *time.Timer
	ignoreHangUp func() bool
	detached     bool
	beforeCommit []func() error
	afterCommit  []func()
}

// Write runs work in one transaction. It commits unless the work fails, the context has ended or the call's timeout has passed.
func (db *DB) Write(ctx context.Context, work func(tx *Tx) error) error {
	bounded, cancel := context.WithCancel(context.WithoutCancel(ctx))
	tx := &Tx{db: db, deadline: time.AfterFunc(callTimeout(ctx), cancel)}
	defer cancel()
	tx.ignoreHangUp = context.AfterFunc(ctx, func() { tx.deadline.Reset(hangUpGrace) })
	defer tx.ignoreHangUp()
	run := func(handle *gorm.DB) error {
		if tx.DB = handle; ctx.Err() != nil {
			return ctx.Err()
		}
		if err := work(tx); err != nil {
			return err
		}
		for _, step := range tx.beforeCommit {
			if err := step(); err != nil {
				return err
			}
		}
		if tx.detached {
			return nil
		}
		return ctx.Err()
	}
	err := db.writes.run(bounded, func() error {
		if db.postgres {
			return db.writer.WithContext(bounded).Transaction(run)
		}
		return db.sqlite.transact(bounded, db.writer, run)
	})
	if inTime := tx.deadline.Stop(); err != nil && !inTime {
		return fmt.Errorf("%w (%w)", errTimeout, err)
	} else if err != nil {
		return err
	}
	for _, step := range tx.afterCommit {
		step()
	}
	return nil
}

// Savepoint runs a part of the transaction that may fail alone. If failure is set, the part is undone, with
// the steps that it deferred. If err is set, the whole transaction is lost.
func (tx *Tx) Savepoint(part func() error) (failure, err error) {
	if err := tx.Exec("SAVEPOINT part").Error; err != nil {
		return nil, err
	}
	before, after := len(tx.beforeCommit), len(tx.afterCommit)
	if failure = part(); failure != nil {
		tx.beforeCommit, tx.afterCommit = tx.beforeCommit[:before], tx.afterCommit[:after]
		if err := tx.Exec("ROLLBACK TO part").Error; err != nil {
			return nil, errors.Join(failure, err)
		}
	}
	return failure, tx.Exec("RELEASE part").Error
}

// BeforeCommit defers a step until the rest of the transaction's work is done.
func (tx *Tx) BeforeCommit(step func() error) { tx.beforeCommit = append(tx.beforeCommit, step) }

// AfterCommit runs a step once the transaction has committed, before Write returns.
func (tx *Tx) AfterCommit(step func()) { tx.afterCommit = append(tx.afterCommit, step) }

// Locking makes a query hold its rows until the commit. SQLite needs nothing: it has one writer.
func (tx *Tx) Locking() *gorm.DB { return tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}) }

// LockUser holds a user's row until the commit.
func (tx *Tx) LockUser(id int64) error {
	return tx.Locking().Select("id").Where("id = ?", id).Take(&User{}).Error
}

// LockSpace keeps unrelated locks from colliding.
type LockSpace int32

// The things that are locked by name, because they may have no row yet.
const (
	LockSlug LockSpace = iota + 1
	LockStatistics
	LockAdmins
	LockLifts
)

// Lock holds named locks until the commit.
func (tx *Tx) Lock(space LockSpace, names ...string) error {
	if !tx.db.postgres {
		return nil
	}
	numbers := make([]int32, len(names))
	for i, name := range names {
		numbers[i] = int32(crc32.ChecksumIEEE([]byte(name)))
	}
	slices.Sort(numbers)
	_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context,
		"SELECT pg_advisory_xact_lock($1, number) FROM unnest($2::int[]) AS number", int32(space), numbers)
	return err
}

// Insert creates a slice of records, which may be empty. It keeps each statement small, because
// SQLite's driver binds n parameters in n² steps.
func (tx *Tx) Insert(records any) error {
	const rowsPerStatement = 25
	return tx.CreateInBatches(records, rowsPerStatement).Error
}

// Postgres reports whether other writers can be at work during the transaction.
func (tx *Tx) Postgres() bool { return tx.db.postgres }
