package models

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

// connectTimeout applies to each host of a URL, so a dead one delays finding the next by this much.
const connectTimeout = 2 * time.Second

func (db *DB) openPostgres(ctx context.Context, options Options) error {
	config, err := postgresConfig("DATABASE_URL", options.URL)
	if err != nil {
		return err
	}
	if config.ValidateConnect == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	db.primary = watchPrimary(config)
	db.closers = append(db.closers, db.primary.close)

	// One connection is the watch's.
	connections := options.Connections - lookupConnections - 1
	pool := db.keep(openPool(*config), connections)
	db.lookups = db.keep(openPool(*config), lookupConnections)
	// A tenant who fills all three shares still leaves a quarter of the pool.
	db.reads, db.reports, db.writes = newFairShare(connections/4), newFairShare(connections/4), newFairShare(connections/4)
	if err := pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot reach the database in DATABASE_URL: %w", err)
	}
	if err := db.migrateAlone(ctx, pool); err != nil {
		return err
	}
	if db.writer, err = db.gormOnPostgres(pool); err != nil {
		return err
	}
	if db.reader, err = db.gormOnPostgres(pool); err != nil {
		return err
	}
	db.snapshots = db.writer
	if db.polls, err = db.gormOnPostgres(db.lookups); err != nil || options.ReplicaURL == "" {
		return err
	}
	// Nothing connects to the replica yet, so a node starts while it is down.
	if config, err = postgresConfig("TERSE_DATABASE_REPLICA_URL", options.ReplicaURL); err != nil {
		return err
	}
	db.replicaLookups = db.keep(openPool(*config), lookupConnections)
	db.replica, err = db.gormOnPostgres(db.keep(openPool(*config), options.Connections-lookupConnections))
	return err
}

func postgresConfig(setting, url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	return config, nil
}

// gormOnPostgres leaves prepared statements to pgx, which keeps its own.
func (db *DB) gormOnPostgres(pool *sql.DB) (*gorm.DB, error) {
	return gorm.Open(postgres.New(postgres.Config{Conn: pool}), db.gormConfig(false))
}
