package support

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// RequireOneLineFailure requires that a command failed with one line that names the cause.
func RequireOneLineFailure(t *testing.T, result harness.Result, cause string) {
	t.Helper()
	require.NotZero(t, result.Code, cause)
	require.Empty(t, result.Stdout, cause)
	require.Regexp(t, `^[^\n]+\n$`, result.Stderr)
	require.Contains(t, result.Stderr, cause)
}

// ServeWithLink runs the real binary, with one user and one link.
func ServeWithLink(t *testing.T, variables ...string) (*harness.Installation, *harness.Process, *harness.User, harness.Link) {
	t.Helper()
	install := harness.Install(t).With("TERSE_RATE_LIMITS=false").With(variables...)
	// The account comes first: news of its tier would evict the new link, and only cached links outlive an outage.
	install.MustRun("user", "add", "pat@example.com", "--tier", "premium")
	process := install.Serve()
	user := (&harness.User{Key: install.MustRun("key", "create", "pat@example.com")}).On(process.Client)
	return install, process, user, user.Shorten(SomePage)
}

// KillProcess ends a server as a crash would.
func KillProcess(process *harness.Process) {
	process.Signal(os.Kill)
	process.Wait()
}
