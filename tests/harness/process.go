package harness

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// Process is the real binary, serving. Its embedded Client is a visitor with no key and no cookies.
type Process struct {
	*Client
	Stdout, Stderr *Output

	install *Installation
	command *exec.Cmd
	ended   chan struct{}
}

// Serve runs the binary on a port of its own, waits until it is ready, and kills it when the test ends.
func (i *Installation) Serve(args ...string) *Process {
	i.t.Helper()
	p := i.Launch(args...)
	p.awaitReady(p.ended)
	return p
}

// Launch is Serve without the wait.
func (i *Installation) Launch(args ...string) *Process {
	i.t.Helper()
	port, err := programs.FreePort()
	require.NoError(i.t, err)
	i = i.With("TERSE_LISTEN=127.0.0.1:" + port)
	p := &Process{
		Client: newClient(i.t, "http://127.0.0.1:"+port), Stdout: &Output{}, Stderr: &Output{},
		install: i, command: i.command(i.t.Context(), binaryPath(i.t), args), ended: make(chan struct{}),
	}
	p.command.Stdout, p.command.Stderr = p.Stdout, p.Stderr
	p.Stderr.showOnFailure(i.t)
	require.NoError(i.t, p.command.Start())
	go func() {
		_ = p.command.Wait() // The exit code says it all.
		close(p.ended)
	}()
	i.t.Cleanup(func() { <-p.ended })
	return p
}

// Localhost is the public address that the binary takes unless it is given one. Passkeys work there, and not at an IP address.
func (p *Process) Localhost() string { return strings.Replace(p.URL, "127.0.0.1", "localhost", 1) }

// User adds an account and a key from the command line. The flags are those of `terse user add`.
func (p *Process) User(email string, flags ...string) *User {
	p.t.Helper()
	p.install.MustRun(append([]string{"user", "add", email}, flags...)...)
	user := User{Email: email, Key: p.install.MustRun("key", "create", email)}
	return user.On(p.Client)
}

// Signal sends a signal and does not wait. Windows can only kill, so other signals skip the test there.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	if runtime.GOOS == "windows" && signal != os.Kill {
		p.t.Skipf("Windows cannot send %s", signal)
	}
	require.NoError(p.t, p.command.Process.Signal(signal))
}

// Wait returns the exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatal("the server did not stop")
	}
	return p.command.ProcessState.ExitCode()
}
