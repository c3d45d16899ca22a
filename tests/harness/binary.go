package harness

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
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

var (
	firstPort  = rand.Int64N(10_000)
	portsTried atomic.Int64
)

// freePort picks a port for a child process. It stays below the range that the system hands out,
// where another test's connection could take it before the child listens.
func freePort() (string, error) {
	var config net.ListenConfig
	for range 100 {
		port := strconv.FormatInt(20_000+firstPort+portsTried.Add(1), 10)
		if listener, err := config.Listen(context.Background(), "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", errors.New("found no free port")
}
