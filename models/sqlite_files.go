package models

import (
	"context"
	"database/sql"
	"errors"
	"os"

	"github.com/libtnb/sqlite"
)

// CopySQLite writes a consistent copy of a Terse database to a new file, even while a server uses
// it. The omitted tables are emptied, and their pages overwritten.
func CopySQLite(ctx context.Context, from, to string, omit ...string) error {
	if _, err := os.Stat(from); err != nil {
		return err
	}
	err := withSQLite(sqliteDSN(from)+"&mode=ro", func(source *sql.DB) error {
		if _, err := source.ExecContext(ctx, "SELECT version_id FROM goose_db_version, slugs LIMIT 0"); err != nil {
			return errors.New("it is not a Terse database")
		}
		_, err := source.ExecContext(ctx, "VACUUM INTO ?", to)
		return err
	})
	if err != nil {
		return err
	}
	return withSQLite(sqliteDSN(to, "secure_delete(1)", "journal_mode(MEMORY)"), func(copied *sql.DB) (err error) {
		for _, table := range omit {
			_, deleteErr := copied.ExecContext(ctx, "DELETE FROM "+table)
			err = errors.Join(err, deleteErr)
		}
		return err
	})
}

func withSQLite(dsn string, use func(*sql.DB) error) error {
	db, err := sql.Open(sqlite.DriverName, dsn)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}
