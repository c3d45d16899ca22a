package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// Installation is a data folder and a database, on which the real binary can be run.
type Installation struct {
	DataDir string
	// DatabaseURL is empty on SQLite.
	DatabaseURL string

	t   testing.TB
	env []string
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Install prepares an installation on which nothing has run yet.
func Install(t testing.TB) *Installation {
	t.Helper()
	if OnPostgres() {
		return InstallOn(t, NewDatabase(t))
	}
	return InstallOn(t, "")
}

// InstallOn is Install on a given PostgreSQL database or, with no URL, on SQLite.
func InstallOn(t testing.TB, databaseURL string) *Installation {
	install := &Installation{t: t, DataDir: filepath.Join(t.TempDir(), "data"), DatabaseURL: databaseURL}
	return install.With("TERSE_DATA_DIR="+install.DataDir, "DATABASE_URL="+install.DatabaseURL)
}

// With returns the same installation with more NAME=value variables for the binary.
func (i *Installation) With(variables ...string) *Installation {
	changed := *i
	changed.env = slices.Concat(i.env, variables)
	return &changed
}

// Run runs the binary to its end.
func (i *Installation) Run(args ...string) Result {
	i.t.Helper()
	program := binaryPath(i.t)
	ctx, cancel := context.WithTimeout(i.t.Context(), commandPatience)
	defer cancel()
	var stdout, stderr strings.Builder
	command := i.command(ctx, program, args)
	command.Stdout, command.Stderr = &stdout, &stderr
	require.NoError(i.t, command.Start())
	_ = command.Wait() // The exit code says it all.
	require.NoError(i.t, ctx.Err(), "terse %v did not end\n%s", args, &stderr)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: command.ProcessState.ExitCode()}
}

// MustRun requires that a command succeeds, and returns what it printed.
func (i *Installation) MustRun(args ...string) string {
	i.t.Helper()
	result := i.Run(args...)
	require.Zero(i.t, result.Code, "terse %v\n%s%s", args, result.Stdout, result.Stderr)
	return strings.TrimSpace(result.Stdout)
}

func (i *Installation) command(ctx context.Context, program string, args []string) *exec.Cmd {
	command := programs.Command(ctx, program, args...)
	command.Dir = filepath.Dir(i.DataDir)
	command.Env = append(os.Environ(), i.env...)
	return command
}
