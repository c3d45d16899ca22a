// Package models holds the records, opens SQLite or PostgreSQL, and migrates the schema.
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
	"time"

	"github.com/gofrs/flock"
	"github.com/libtnb/sqlite"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// SQLiteFile is the name of the database in the data folder.
const SQLiteFile = "terse.db"

// Options says which database to open.
type Options struct {
	// URL names a PostgreSQL database. Without it, SQLite is opened in DataDir.
	URL         string
	DataDir     string
	Connections int
	Now         func() time.Time
}

// DB is the database, with the clock that all of Terse reads.
type DB struct {
	reader, writer *gorm.DB
	pools          []*sql.DB
	now            func() time.Time
	postgres       bool
	// writeTurn queues SQLite's writers in order of arrival; database/sql would pick them at random.
	writeTurn        chan struct{}
	writerConnection *sql.Conn
}

// Open connects and brings the schema up to date.
func Open(ctx context.Context, options Options) (*DB, error) {
	db := &DB{now: options.Now, postgres: options.URL != ""}
	open := db.openSQLite
	if db.postgres {
		open = db.openPostgres
	}
	if err := open(ctx, options); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) openPostgres(ctx context.Context, options Options) (err error) {
	if db.writer, err = db.connect(postgres.Open(options.URL), options.Connections, false); err != nil {
		return fmt.Errorf("cannot reach the database in DATABASE_URL: %w", err)
	}
	db.reader = db.writer
	return db.migrate(ctx)
}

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
	db.writeTurn = make(chan struct{}, 1)
	writerDSN := sqliteDSN(path, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)", "cache_size(-16000)", "wal_autocheckpoint(4000)") + "&_txlock=immediate"
	if _, err = db.connect(sqlite.Open(writerDSN), 1, false); err != nil {
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	if err := db.migrate(ctx); err != nil {
		return err
	}
	// The writer keeps its one connection: database/sql's transactions would prepare every statement afresh.
	if db.writerConnection, err = db.pools[0].Conn(ctx); err != nil {
		return err
	}
	if db.writer, err = gorm.Open(sqlite.New(sqlite.Config{Conn: db.writerConnection}), db.gormConfig(true)); err != nil {
		return err
	}
	db.reader, err = db.connect(sqlite.Open(sqliteDSN(path, "query_only(1)")), max(4, runtime.GOMAXPROCS(0)), true)
	return err
}

func sqliteDSN(path string, pragmas ...string) string {
	settings := url.Values{"_pragma": append([]string{"busy_timeout(10000)"}, pragmas...), "_time_format": {"sqlite"}}
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + settings.Encode()
}

func (db *DB) gormConfig(keepStatements bool) *gorm.Config {
	return &gorm.Config{
		NowFunc: db.Now,
		// Errors are returned and logged by the caller; GORM's own log would quote tokens.
		Logger:                 logger.Discard,
		TranslateError:         true,
		SkipDefaultTransaction: true,
		PrepareStmt:            keepStatements,
		PrepareStmtMaxSize:     256,
	}
}

func (db *DB) connect(dialect gorm.Dialector, connections int, keepStatements bool) (*gorm.DB, error) {
	handle, err := gorm.Open(dialect, db.gormConfig(keepStatements))
	if err != nil {
		return nil, err
	}
	pool, err := handle.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db.pools = append(db.pools, pool)
	return handle, nil
}

// Now is the time in UTC, cut to the microseconds that PostgreSQL keeps.
func (db *DB) Now() time.Time { return db.now().UTC().Truncate(time.Microsecond) }

// Postgres reports whether this is PostgreSQL and not SQLite.
func (db *DB) Postgres() bool { return db.postgres }

// Read returns a handle for queries. Inside Write, use the transaction instead.
func (db *DB) Read(ctx context.Context) *gorm.DB { return db.reader.WithContext(ctx) }

// Prepare readies a query that runs too often to go through GORM. Its parameters are $1, $2 and so on.
func (db *DB) Prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	pool, err := db.reader.DB()
	if err != nil {
		return nil, err
	}
	return pool.PrepareContext(ctx, query)
}

// Close closes the writer last, so that it can checkpoint SQLite's log.
func (db *DB) Close() error {
	var err error
	for i := len(db.pools) - 1; i >= 0; i-- {
		if i == 0 && db.writerConnection != nil {
			err = errors.Join(err, db.writerConnection.Close())
		}
		err = errors.Join(err, db.pools[i].Close())
	}
	return err
}

// Missing reports whether a query found no row.
func Missing(err error) bool { return errors.Is(err, gorm.ErrRecordNotFound) }

// Duplicate reports whether a write broke a unique index.
func Duplicate(err error) bool { return errors.Is(err, gorm.ErrDuplicatedKey) }
