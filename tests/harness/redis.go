package harness

import (
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// StartRedis runs a server that lasts as long as the test.
func StartRedis(t testing.TB, configuration string, args ...string) *programs.Redis {
	t.Helper()
	Need(t, "Redis", "redis-server")
	server, err := programs.StartRedis(t.TempDir(), configuration, args...)
	require.NoError(t, err)
	t.Cleanup(func() { server.Kill() })
	return server
}
