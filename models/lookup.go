package models

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"gorm.io/gorm"
)

const (
	lookupConnections = 2
	promptly          = 400 * time.Millisecond
	pollTimeout       = 5 * time.Second
)

// ErrNoReplica means that no replica is configured.
var ErrNoReplica = errors.New("there is no replica")

// Lookup is a query that runs too often to go through GORM. It has connections of its own, so that
// a visit never waits behind a slow report.
type Lookup struct {
	db    *DB
	query string
	// prepared is nil on PostgreSQL, where pgx prepares each query as far as the connection allows.
	prepared *sql.Stmt
}

// Prepare readies a lookup. Its parameters are $1, $2 and so on.
func (db *DB) Prepare(ctx context.Context, query string) (lookup *Lookup, err error) {
	lookup = &Lookup{db: db, query: query}
	if !db.postgres {
		lookup.prepared, err = db.lookups.PrepareContext(ctx, query)
	}
	return lookup, err
}

// OnPrimary runs the lookup on the primary.
func (l *Lookup) OnPrimary(ctx context.Context, args ...any) (*sql.Rows, error) {
	if l.prepared == nil {
		return l.db.lookups.QueryContext(ctx, l.query, args...)
	}
	return l.prepared.QueryContext(ctx, args...)
}

// OnReplica runs the lookup on the replica, whose answer may be behind.
func (l *Lookup) OnReplica(ctx context.Context, args ...any) (*sql.Rows, error) {
	if l.db.replicaLookups == nil {
		return nil, ErrNoReplica
	}
	return l.db.replicaLookups.QueryContext(ctx, l.query, args...)
}

// PingReplica fails unless the replica has Terse's tables.
func (db *DB) PingReplica(ctx context.Context) error {
	if db.replica == nil {
		return ErrNoReplica
	}
	return db.replica.WithContext(ctx).Exec("SELECT 1 FROM counters").Error
}

// Poll runs a small, frequent query on the lookups' connections, and on the replica if the primary does not answer promptly.
func (db *DB) Poll(ctx context.Context, query func(*gorm.DB) error) error {
	on := func(handle *gorm.DB, patience time.Duration) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return query(handle.WithContext(ctx))
	}
	if db.replica == nil {
		return on(db.polls, pollTimeout)
	}
	if on(db.polls, promptly) == nil {
		return nil
	}
	return on(db.replica, pollTimeout)
}
