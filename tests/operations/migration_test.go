package operations

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3/lock"
	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
)

// beforeClickBlocks returns a connection to a database that still has the click store of 1.0.0, and a way to start migrating it.
func beforeClickBlocks(t *testing.T) (oldNode *pgx.Conn, migrate func() <-chan error) {
	url := ownPostgres(t).URL("postgres")
	open := func(schema models.SchemaPolicy) error {
		db, err := models.Open(t.Context(), models.Options{URL: url, Connections: 4, Now: time.Now, Schema: schema})
		if err != nil {
			return err
		}
		return db.Close()
	}
	require.NoError(t, open(models.SchemaAt(24)))
	oldNode, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = oldNode.Close(t.Context()) })
	return oldNode, func() <-chan error {
		ended := make(chan error, 1)
		go func() { ended <- open(nil) }()
		return ended
	}
}

func awaitRow(t *testing.T, conn *pgx.Conn, rows string) {
	t.Helper()
	harness.Eventually(t, nil, func() error { return conn.QueryRow(t.Context(), "SELECT FROM "+rows).Scan() })
}

func TestAMigrationThatDeadlocksWithAnOldNodesFoldIsTriedAgain(t *testing.T) {
	t.Parallel()
	oldNode, migrate := beforeClickBlocks(t)
	// A fold of 1.0.0 takes these two tables in the other order than the migration.
	_, err := oldNode.Exec(t.Context(), "SET deadlock_timeout = '20s'; BEGIN; DELETE FROM visitors")
	require.NoError(t, err)
	migrated := migrate()
	awaitRow(t, oldNode, "pg_locks WHERE NOT granted")
	_, _ = oldNode.Exec(t.Context(), "DELETE FROM link_quarters") // On a slow machine the fold is the one to lose.
	_, err = oldNode.Exec(t.Context(), "ROLLBACK")
	require.NoError(t, err)
	require.NoError(t, <-migrated)
}

func TestAMigrationWaitsForTheLockThatAnOldNodeTakes(t *testing.T) {
	t.Parallel()
	oldNode, migrate := beforeClickBlocks(t)
	_, err := oldNode.Exec(t.Context(), "SELECT pg_advisory_lock($1)", lock.DefaultLockID)
	require.NoError(t, err)
	migrated := migrate()
	select {
	case err := <-migrated:
		t.Fatal("the migration did not wait:", err)
	case <-time.After(2 * time.Second):
	}
	_, err = oldNode.Exec(t.Context(), "SELECT pg_advisory_unlock_all()")
	require.NoError(t, err)
	require.NoError(t, <-migrated)
}
