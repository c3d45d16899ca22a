//go:build !linux

package programs

import (
	"context"
	"errors"
	"os"
	"os/exec"
)

func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}

func dropRoot(*exec.Cmd) error {
	if os.Geteuid() == 0 {
		return errors.New("PostgreSQL refuses to run as root: run the tests as another user")
	}
	return nil
}

// Freeze works only on Linux.
func (*Process) Freeze() error { return errors.ErrUnsupported }

// Thaw works only on Linux.
func (*Process) Thaw() error { return errors.ErrUnsupported }

func (p *Process) kill() error { return p.command.Process.Kill() }
