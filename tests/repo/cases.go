package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// ReadCase reads a sample or a public data set from ../shared/cases, which is kept beside the repository.
// Without that folder the test is skipped. If only the file is missing, the test fails under CI=true,
// so that a renamed file cannot turn a test off unnoticed.
//
// The addresses in these files are only ever sent to Terse as text, never requested.
func ReadCase(t testing.TB, name string) []byte {
	t.Helper()
	return readCase(t, Path("../shared/cases"), name)
}

// HasCases is for a test that checks more with that folder, and has enough to do without it.
func HasCases() bool {
	_, err := os.Stat(Path("../shared/cases"))
	return err == nil
}

func readCase(t testing.TB, folder, name string) []byte {
	t.Helper()
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("../shared/cases is not beside this checkout")
	}
	data, err := os.ReadFile(filepath.Join(folder, name))
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") != "true" {
		t.Skipf("../shared/cases has no %s", name)
	}
	if err != nil {
		t.Fatalf("reading a case: %v", err)
	}
	return data
}
