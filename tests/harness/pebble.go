package harness

import (
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// StartPebble runs an ACME server that lasts as long as the test.
func StartPebble(t testing.TB, dnsServer, tlsPort string) *programs.Pebble {
	t.Helper()
	Need(t, "Pebble", "pebble")
	server, err := programs.StartPebble(t.TempDir(), dnsServer, tlsPort)
	require.NoError(t, err)
	t.Cleanup(func() { server.Kill() })
	return server
}
