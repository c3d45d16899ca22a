package operations

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

const firstReleasedSchema = 17

func schemaVersionOf(t *testing.T, install *harness.Installation) int64 {
	t.Helper()
	db, err := models.Open(t.Context(), models.Options{
		URL: install.DatabaseURL, DataDir: install.DataDir, Connections: 10, Now: time.Now, Schema: models.KeepSchema,
	})
	require.NoError(t, err)
	defer db.Close()
	version, err := db.SchemaVersion(t.Context())
	require.NoError(t, err)
	return version
}

func TestABackupLeavesAnOlderSchemaAlone(t *testing.T) {
	t.Parallel()
	kind := map[bool]string{false: engines[0], true: engines[1]}[harness.OnPostgres()]
	old := support.LoadReleased(t, harness.Install(t), filepath.Join(support.ReleasedFolder, "1.0.0", kind))
	saved := harness.InstallOn(t, "")
	require.NoError(t, os.MkdirAll(saved.DataDir, 0o700))
	file := filepath.Join(saved.DataDir, models.SQLiteFile)
	old.MustRun("backup", file)
	require.EqualValues(t, firstReleasedSchema, schemaVersionOf(t, old))

	restored := harness.Install(t)
	restored.MustRun("restore", file)
	require.EqualValues(t, firstReleasedSchema, schemaVersionOf(t, saved))
	require.Equal(t, old.MustRun("export", "1"), restored.MustRun("export", "1"))
	restored.MustRun("doctor")
}

func TestCopyLeavesAnOlderSchemaAlone(t *testing.T) {
	t.Parallel()
	migrated := harness.InstallOn(t, harness.NewDatabase(t))
	migrated.MustRun("migrate")
	old := support.LoadReleased(t, harness.InstallOn(t, ""), filepath.Join(support.ReleasedFolder, "1.0.0", "sqlite"))
	require.Contains(t, old.Run("copy", "--to", migrated.DatabaseURL).Stderr, "run terse migrate on the source")
	old.MustRun("copy", "--to", harness.NewDatabase(t))
	require.EqualValues(t, firstReleasedSchema, schemaVersionOf(t, old))
}

func TestTheCopiesThatKilledBackupsAndRestoresLeftAreRemoved(t *testing.T) {
	t.Parallel()
	install, folder := harness.Install(t), t.TempDir()
	install.MustRun("migrate")
	leave := func(parent, name string) string {
		require.NoError(t, os.MkdirAll(filepath.Join(parent, name), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(parent, name, models.SQLiteFile), []byte("records"), 0o600))
		return filepath.Join(parent, name)
	}
	const scratch = ".terse-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	killed, killedEarlier := leave(folder, scratch), leave(folder, ".terse-123456")
	running, unrelated := leave(folder, ".terse-ZYXWVUTSRQPONMLKJIHGFEDCBA"), leave(folder, ".terse-notes")
	served := leave(folder, ".terse-2")
	require.NoError(t, os.Mkdir(clicks.JournalRoot(served), 0o700))
	lock := flock.New(running + ".lock")
	require.NoError(t, lock.Lock())
	defer lock.Close()

	file := filepath.Join(folder, "saved.db")
	install.MustRun("backup", file)
	left, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	require.ElementsMatch(t, []string{file, running, lock.Path(), unrelated, served}, left, "%s and %s go", killed, killedEarlier)

	killed = leave(install.DataDir, scratch)
	install.MustRun("restore", file)
	require.NoDirExists(t, killed)
	leave(install.DataDir, scratch)
	install.Start()
	require.NoDirExists(t, killed)
}
