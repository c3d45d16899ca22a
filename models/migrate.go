package models

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// SchemaPolicy chooses the version to migrate to, from the database's own, which is 0 if it is empty, and the newest.
type SchemaPolicy func(current, newest int64) (target int64, err error)

// KeepSchema is for copying a database as it is.
func KeepSchema(current, _ int64) (int64, error) {
	if current == 0 {
		return 0, errors.New("there is no database, only an empty one. Set DATABASE_URL or TERSE_DATA_DIR as the server has it")
	}
	return current, nil
}

// SchemaAt is for a database that is to be filled from one at that version.
func SchemaAt(version int64) SchemaPolicy {
	return func(current, _ int64) (int64, error) {
		if current > version {
			return 0, fmt.Errorf("it has schema %d, and the source only %d. Give a new database, or run terse migrate on the source",
				current, version)
		}
		return version, nil
	}
}

// migrateAlone migrates PostgreSQL while other nodes wait. Those that are serving take tables in another order than
// a migration may, so it can lose a deadlock, which undoes only its current step.
func (db *DB) migrateAlone(ctx context.Context, pool *sql.DB) error {
	held, err := lockMigrations(ctx, db.lookups) // The pool may have only one connection.
	if err != nil {
		return fmt.Errorf("reading the schema: %w", err)
	}
	defer func() { _ = held.Rollback() }() // If this fails the connection has gone, and the lock with it.
	const deadlock, tries = "40P01", 20
	for try := 1; ; try++ {
		if err := db.migrate(ctx, pool); try == tries || !postgresSaid(err, deadlock) {
			return err
		}
	}
}

func (db *DB) migrate(ctx context.Context, pool *sql.DB) error {
	provider, err := db.migrator(pool)
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("reading the schema: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema %d, from a newer Terse; this one knows up to %d", current, known)
	}
	target := known
	if db.schema != nil {
		if target, err = db.schema(current, known); err != nil {
			return err
		}
	}
	if _, err := provider.UpTo(ctx, target); err != nil {
		return fmt.Errorf("migrating the schema: %w", err)
	}
	return nil
}

func (db *DB) migrator(pool *sql.DB) (*goose.Provider, error) {
	dialect, folder := goose.DialectSQLite3, "migrations/sqlite"
	if db.postgres {
		dialect, folder = goose.DialectPostgres, "migrations/postgres"
	}
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, pool, files)
}

// SchemaVersion is the number of the last migration applied.
func (db *DB) SchemaVersion(ctx context.Context) (version int64, err error) {
	err = db.Read(ctx).Raw("SELECT max(version_id) FROM goose_db_version").Scan(&version).Error
	return version, err
}
