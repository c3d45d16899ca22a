package models

import (
	"io/fs"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestBothDialectsHaveTheSameMigrations(t *testing.T) {
	names := func(dialect string) []string {
		files, err := fs.Glob(migrations, "migrations/"+dialect+"/*.sql")
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for i := range files {
			files[i] = path.Base(files[i])
		}
		return files
	}
	require.Equal(t, names("sqlite"), names("postgres"))
}

func TestASchemaFromANewerTerseIsRefused(t *testing.T) {
	options := Options{DataDir: t.TempDir() + "/odd ?#% name", Now: time.Now}
	db, err := Open(t.Context(), options)
	require.NoError(t, err)
	require.NoError(t, db.Write(t.Context(), func(tx *Tx) error {
		return tx.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)").Error
	}))
	require.NoError(t, db.Close())

	_, err = Open(t.Context(), options)
	require.ErrorContains(t, err, "newer Terse")
}
