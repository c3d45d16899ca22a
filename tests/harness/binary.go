package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// binary is built once in a test run, when a test first needs it.
var binary struct {
	once sync.Once
	err  error
	dir  string
}

func binaryPath(t testing.TB) string {
	t.Helper()
	const name = "terse.exe" // Windows needs the suffix, and nothing else minds it.
	binary.once.Do(func() {
		// Go's test cache watches the files that a test looks at, and no test imports package main.
		sources, _ := filepath.Glob("../*.go")
		for _, source := range sources {
			_, _ = os.Stat(source)
		}
		if binary.dir, binary.err = os.MkdirTemp("", "terse-binary-"); binary.err != nil {
			return
		}
		build := exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Join(binary.dir, name), "terse")
		if output, err := build.CombinedOutput(); err != nil {
			binary.err = fmt.Errorf("go build: %w\n%s", err, output)
		}
	})
	require.NoError(t, binary.err)
	return filepath.Join(binary.dir, name)
}

func removeBinary() { _ = os.RemoveAll(binary.dir) }
