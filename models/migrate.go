package models

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations
var migrations embed.FS

func (db *DB) migrate(ctx context.Context, pool *sql.DB) error {
	provider, err := db.migrator(pool)
	if err != nil {
		return err
	}
	// Up alone would skip the lock while it makes goose's own table, and nodes that start together would collide.
	if _, err := provider.Status(ctx); err != nil {
		return fmt.Errorf("reading the schema: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("reading the schema: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema %d, from a newer Terse; this one knows up to %d", current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrating the schema: %w", err)
	}
	return nil
}

func (db *DB) migrator(pool *sql.DB) (*goose.Provider, error) {
	dialect, folder := goose.DialectSQLite3, "migrations/sqlite"
	var options []goose.ProviderOption
	if db.postgres {
		const retrySeconds, retries = 1, 3600
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(retrySeconds, retries))
		if err != nil {
			return nil, err
		}
		dialect, folder, options = goose.DialectPostgres, "migrations/postgres", append(options, goose.WithSessionLocker(locker))
	}
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, pool, files, options...)
}

// SchemaVersion is the number of the last migration applied.
func (db *DB) SchemaVersion(ctx context.Context) (version int64, err error) {
	err = db.Read(ctx).Raw("SELECT max(version_id) FROM goose_db_version").Scan(&version).Error
	return version, err
}
