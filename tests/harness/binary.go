package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/repo"
)

// binary is made once for a test package, when a test first needs it.
var binary struct {
	once sync.Once
	err  error
	dir  string
}

func binaryPath(t testing.TB) string {
	t.Helper()
	const name = "terse.exe" // Windows needs the suffix, and nothing else minds it.
	binary.once.Do(func() {
		watchSources()
		if binary.dir, binary.err = os.MkdirTemp("", "terse-binary-"); binary.err != nil {
			return
		}
		if output, err := buildCommand(filepath.Join(binary.dir, name)).CombinedOutput(); err != nil {
			binary.err = fmt.Errorf("building terse: %w\n%s", err, output)
		}
	})
	require.NoError(t, binary.err)
	return filepath.Join(binary.dir, name)
}

// buildCommand puts the binary at path. Go caches what `go run` links, but not what `go build` does,
// so copying it from there saves every package but the first a link of several seconds.
func buildCommand(path string) *exec.Cmd {
	if runtime.GOOS == "windows" { // It has no cp.
		return exec.Command("go", "build", "-buildvcs=false", "-o", path, "terse")
	}
	return exec.Command("go", "run", "-buildvcs=false", "-exec", "cp", "terse", path)
}

// watchSources makes a cached result depend on code that is in the binary but that no test imports.
// Go's test cache watches the files that a test looks at, and all the files of a folder that it lists.
func watchSources() {
	_, _ = os.Stat(repo.Path("main.go"))
	for _, folder := range []string{"cli", "app", "internal"} {
		_ = filepath.WalkDir(repo.Path(folder), func(string, fs.DirEntry, error) error { return nil })
	}
}

func removeBinary() { _ = os.RemoveAll(binary.dir) }
