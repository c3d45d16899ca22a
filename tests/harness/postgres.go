package harness

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// QuickPostgres configures a server for tests. The odd time zone shows up any query that leans on the server's.
const QuickPostgres = "max_connections = 500\nfsync = off\nfull_page_writes = off\ntimezone = 'Asia/Kathmandu'\n"

// postgres is the server that the tests of a package share. It starts when a test first needs it.
var postgres struct {
	once      sync.Once
	err       error
	server    *programs.Postgres
	pooler    *programs.PgBouncer
	databases atomic.Int64
}

// OnPostgres reports whether this run uses PostgreSQL.
func OnPostgres() bool { return os.Getenv(databaseSetting) == "postgres" || throughPgBouncer() }

func throughPgBouncer() bool { return os.Getenv(databaseSetting) == "pgbouncer" }

// NeedPostgres ends a test on a machine without it, and under -short unless the whole run is on PostgreSQL.
func NeedPostgres(t testing.TB) {
	t.Helper()
	if !OnPostgres() {
		skipIfShort(t, "PostgreSQL")
	}
	if programs.FindPostgres() == "" {
		Missing(t, "PostgreSQL")
	}
}

// NewDatabase returns the URL of an empty PostgreSQL database that lasts as long as the test.
func NewDatabase(t testing.TB) string {
	t.Helper()
	NeedPostgres(t)
	postgres.once.Do(func() {
		if postgres.server, postgres.err = programs.StartPostgres(QuickPostgres); postgres.err == nil && throughPgBouncer() {
			const defaultPoolSize = 20
			postgres.pooler, postgres.err = postgres.server.StartPgBouncer(defaultPoolSize)
		}
	})
	require.NoError(t, postgres.err)

	name := fmt.Sprintf("test_%d", postgres.databases.Add(1))
	require.NoError(t, postgres.server.Exec("CREATE DATABASE "+name))
	t.Cleanup(func() { require.NoError(t, postgres.server.Exec("DROP DATABASE "+name+" WITH (FORCE)")) })
	if postgres.pooler != nil {
		return postgres.pooler.URL(name)
	}
	return postgres.server.URL(name)
}

func stopPostgres() {
	if postgres.pooler != nil {
		postgres.pooler.Remove()
	}
	if postgres.server != nil {
		postgres.server.Remove()
	}
}
