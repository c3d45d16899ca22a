package repo

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPathStartsAtTheTopOfTheRepository(t *testing.T) {
	require.FileExists(t, Path("tests/repo/repo_test.go"))
}

// recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Skipf(string, ...any)  { r.end("skipped") }
func (r *recorder) Fatalf(string, ...any) { r.end("failed") }

func (r *recorder) end(outcome string) {
	r.outcome = outcome
	runtime.Goexit()
}

func TestAMissingCaseFailsOnlyInCIAndOnlyIfItsFolderIsThere(t *testing.T) {
	present := t.TempDir()
	absent := filepath.Join(present, "absent")
	require.NoError(t, os.WriteFile(filepath.Join(present, "here.txt"), []byte("read"), 0o600))

	for name, row := range map[string]struct{ ci, folder, file, want string }{
		"the file":        {"", present, "here.txt", "read"},
		"the file in CI":  {"true", present, "here.txt", "read"},
		"no folder":       {"", absent, "here.txt", "skipped"},
		"no folder in CI": {"true", absent, "here.txt", "skipped"},
		"no file":         {"", present, "gone.txt", "skipped"},
		"no file in CI":   {"true", present, "gone.txt", "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CI", row.ci)
			test := &recorder{TB: t}
			var reader sync.WaitGroup
			reader.Go(func() { test.outcome = string(readCase(test, row.folder, row.file)) })
			reader.Wait()
			require.Equal(t, row.want, test.outcome)
		})
	}
}
