package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// postgres is the one server of a test run. It starts when a test first needs it.
var postgres struct {
	once      sync.Once
	err       error
	programs  string
	dir       string
	port      string
	server    *exec.Cmd
	databases atomic.Int64
}

// OnPostgres reports whether this run uses PostgreSQL.
func OnPostgres() bool { return os.Getenv(databaseSetting) == "postgres" }

// newDatabase returns the URL of an empty database that lasts as long as the test.
func newDatabase(t testing.TB) string {
	t.Helper()
	postgres.once.Do(func() {
		if postgres.programs = findPostgres(); postgres.programs != "" {
			postgres.err = startPostgres()
		}
	})
	if postgres.programs == "" {
		Missing(t, "PostgreSQL")
	}
	require.NoError(t, postgres.err)

	name := fmt.Sprintf("test_%d", postgres.databases.Add(1))
	require.NoError(t, administer("CREATE DATABASE "+name))
	t.Cleanup(func() { require.NoError(t, administer("DROP DATABASE "+name+" WITH (FORCE)")) })
	return postgresURL(name)
}

func findPostgres() string {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(debian) == 0 {
		return ""
	}
	return filepath.Dir(debian[len(debian)-1])
}

func startPostgres() (err error) {
	if postgres.dir, err = os.MkdirTemp("", "terse-postgres-"); err != nil {
		return err
	}
	if postgres.port, err = freePort(); err != nil {
		return err
	}
	initdb, err := postgresCommand("initdb", "--username=terse", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	if err != nil {
		return err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	// The odd time zone shows up any query that leans on the server's.
	server, err := postgresCommand("postgres", "-h", "127.0.0.1", "-p", postgres.port, "-k", "", "-N", "500",
		"--fsync=off", "--full_page_writes=off", "--timezone=Asia/Kathmandu")
	if err != nil {
		return err
	}
	var log Output
	server.Stderr = &log
	if err := server.Start(); err != nil {
		return err
	}
	postgres.server = server
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if err = administer("SELECT 1"); err == nil {
			return nil
		}
	}
	return fmt.Errorf("starting PostgreSQL: %w\n%s", err, &log)
}

func stopPostgres() {
	if postgres.server != nil {
		if stop, err := postgresCommand("pg_ctl", "stop", "--mode=immediate", "--no-wait"); err != nil || stop.Run() != nil {
			_ = postgres.server.Process.Kill()
		}
		_ = postgres.server.Wait()
	}
	_ = os.RemoveAll(postgres.dir)
}

func postgresCommand(program string, args ...string) (*exec.Cmd, error) {
	command := childProcess(context.Background(), filepath.Join(postgres.programs, program), args...)
	command.Dir = postgres.dir
	command.Env = append(os.Environ(), "PGDATA="+filepath.Join(postgres.dir, "data"))
	return command, dropRoot(command)
}

func postgresURL(database string) string {
	return "postgres://terse@127.0.0.1:" + postgres.port + "/" + database + "?sslmode=disable"
}

func administer(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, postgresURL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
