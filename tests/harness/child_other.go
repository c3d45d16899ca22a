//go:build !linux

package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"
)

func childProcess(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}

func dropRoot(*exec.Cmd) error {
	if os.Geteuid() == 0 {
		return errors.New("PostgreSQL refuses to run as root: run the tests as another user")
	}
	return nil
}
