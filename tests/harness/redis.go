package harness

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// StartRedis runs a server that lasts as long as the test.
func StartRedis(t testing.TB, configuration string, args ...string) *programs.Redis {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		Missing(t, "Redis")
	}
	server, err := programs.StartRedis(t.TempDir(), configuration, args...)
	require.NoError(t, err)
	t.Cleanup(func() { server.Kill() })
	return server
}
