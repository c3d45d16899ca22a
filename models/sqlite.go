package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/libtnb/sqlite"
	"gorm.io/gorm"
)

// SQLiteFile is the name of the database in the data folder.
const SQLiteFile = "terse.db"

func (db *DB) openSQLite(ctx context.Context, options Options) (err error) {
	if err := os.MkdirAll(options.DataDir, 0o700); err != nil {
		return fmt.Errorf("cannot use TERSE_DATA_DIR: %w", err)
	}
	// Switching a new file to WAL fails at once if another process is doing the same, whatever the busy timeout.
	opening := flock.New(filepath.Join(options.DataDir, "open.lock"))
	if err := opening.Lock(); err != nil {
		return fmt.Errorf("cannot use TERSE_DATA_DIR: %w", err)
	}
	defer func() { err = errors.Join(err, opening.Unlock()) }()

	path := filepath.Join(options.DataDir, SQLiteFile)
	if err := db.openSQLiteWriter(ctx, path); err != nil {
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	// SQLite's queries run on this process's own processors, of which one tenant may take half.
	half := runtime.GOMAXPROCS(0) / 2
	db.reads, db.reports, db.writes = newFairShare(half), newFairShare(half), newFairShare(1)
	readOnly := sqliteDSN(path, "query_only(1)")
	if db.reader, err = db.sqliteReader(readOnly, true); err != nil {
		return err
	}
	if db.snapshots, err = db.sqliteReader(readOnly, false); err != nil {
		return err
	}
	// With a million links, this holds the inner pages of both trees that a lookup descends.
	if db.lookups, err = db.sqlitePool(sqliteDSN(path, "query_only(1)", "cache_size(-4000)"), lookupConnections); err != nil {
		return err
	}
	db.polls, err = gorm.Open(sqlite.New(sqlite.Config{Conn: db.lookups}), db.gormConfig(true))
	return err
}

func (db *DB) sqlitePool(dsn string, connections int) (*sql.DB, error) {
	pool, err := sql.Open(sqlite.DriverName, dsn)
	if err != nil {
		return nil, err
	}
	return db.keep(pool, connections), nil
}

func (db *DB) sqliteReader(dsn string, keepStatements bool) (*gorm.DB, error) {
	pool, err := db.sqlitePool(dsn, max(4, runtime.GOMAXPROCS(0)))
	if err != nil {
		return nil, err
	}
	return gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), db.gormConfig(keepStatements))
}

func (db *DB) openSQLiteWriter(ctx context.Context, path string) error {
	dsn := sqliteDSN(path, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)", "cache_size(-6000)", "wal_autocheckpoint(4000)")
	pool, err := db.sqlitePool(dsn+"&_txlock=immediate", 1)
	if err != nil {
		return err
	}
	if err := db.migrate(ctx, pool); err != nil {
		return err
	}
	connection, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	db.sqlite = &sqliteWriter{Conn: connection, turn: make(chan struct{}, 1), statements: map[string]*sql.Stmt{}}
	db.closers = append(db.closers, db.sqlite.close)
	db.writer, err = gorm.Open(sqlite.New(sqlite.Config{Conn: db.sqlite}), db.gormConfig(false))
	return err
}

func sqliteDSN(path string, pragmas ...string) string {
	settings := url.Values{"_pragma": append([]string{"busy_timeout(10000)"}, pragmas...), "_time_format": {"sqlite"}}
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + settings.Encode()
}
