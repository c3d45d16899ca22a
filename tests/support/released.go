package support

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/repo"
)

// ReleasedFolder holds a folder of recorded data for each release.
var ReleasedFolder = repo.Path("tests/released")

// ReadPacked reads a gzipped file.
func ReadPacked(t *testing.T, file string) []byte {
	t.Helper()
	packed, err := os.ReadFile(file)
	require.NoError(t, err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	content, err := io.ReadAll(unpacker)
	require.NoError(t, err)
	return content
}

// LoadReleased fills an installation with the database and journal that a release left.
func LoadReleased(t *testing.T, install *harness.Installation, prefix string) *harness.Installation {
	t.Helper()
	database := ReadPacked(t, prefix+".database.gz")
	journal := filepath.Join(install.DataDir, "journal", "released")
	require.NoError(t, os.MkdirAll(journal, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(journal, "000000000002.log"), ReadPacked(t, prefix+".journal.gz"), 0o600))
	if install.DatabaseURL == "" {
		require.NoError(t, os.WriteFile(filepath.Join(install.DataDir, models.SQLiteFile), database, 0o600))
		return install
	}
	load := exec.Command(filepath.Join(programs.FindPostgres(), "psql"), "--quiet", "--set=ON_ERROR_STOP=1", install.DatabaseURL)
	load.Stdin = bytes.NewReader(database)
	output, err := load.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return install
}
