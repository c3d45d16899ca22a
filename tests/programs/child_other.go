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

func killFamily(parent *os.Process) error { return parent.Kill() }
func freezeFamily(*os.Process) error      { return errors.ErrUnsupported }
func thawFamily(*os.Process) error        { return errors.ErrUnsupported }

func endGently(*exec.Cmd) {}
