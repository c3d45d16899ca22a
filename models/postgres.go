package models

import (
	"context"
	"fmt"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const postgresDriver = "pgx"

func (db *DB) openPostgres(ctx context.Context, options Options) error {
	pool, err := db.pool(postgresDriver, options.URL, options.Connections-lookupConnections)
	if err != nil {
		return err
	}
	if err := pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot reach the database in DATABASE_URL: %w", err)
	}
	if err := db.migrate(ctx, pool); err != nil {
		return err
	}
	// pgx keeps its own prepared statements.
	if db.writer, err = gorm.Open(postgres.New(postgres.Config{Conn: pool}), db.gormConfig(false)); err != nil {
		return err
	}
	db.reader, db.snapshots = db.writer, db.writer
	db.lookups, err = db.pool(postgresDriver, options.URL, lookupConnections)
	return err
}
