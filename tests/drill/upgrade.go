package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// firstRelease is the commit of 1.0.0.
const firstRelease = "fa0c865"

// firstReleaseBinary builds 1.0.0, and keeps it in the user's cache for the next drill.
func firstReleaseBinary(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(cache, "terse-drill", "terse-"+firstRelease)
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	source, err := os.MkdirTemp("", "terse-1.0.0-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(source)
	archive := filepath.Join(source, "source.tar")
	if err := runIn(ctx, ".", "git", "archive", "--output", archive, firstRelease); err != nil {
		return "", fmt.Errorf("the upgrade builds 1.0.0 from commit %s, so it needs a clone with its history (git fetch --unshallow). "+
			"To go without, name the other faults in --faults: %w", firstRelease, err)
	}
	if err := runIn(ctx, source, "tar", "-xf", archive); err != nil {
		return "", err
	}
	if err := runIn(ctx, source, "go", "build", "-o", binary+".part", "."); err != nil {
		return "", err
	}
	return binary, os.Rename(binary+".part", binary)
}

func runIn(ctx context.Context, dir, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, output)
	}
	return nil
}

// upgradeNodes follows the steps in docs/operations.md.
func upgradeNodes(ctx context.Context, s scene) error {
	old := *s.binary.Swap(new(s.newBinary()))
	if _, err := s.terse(ctx, "migrate"); err != nil {
		return err
	}
	for _, n := range s.nodes {
		// The pause has both versions serve side by side, and lets the balancer take one node back before the next leaves.
		if err := pause(ctx, s.length); err != nil {
			return err
		}
		// An old node fails each of its prepared statements once, where the migration has added a column.
		if err := errors.Join(await(ctx, func() error { return s.edit(ctx, n.address) }), n.process.Terminate()); err != nil {
			return err
		}
		if err := s.requireRefusal(ctx, old, n); err != nil {
			return err
		}
		if err := s.startNode(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// requireRefusal starts the old version on a node's disk again, as a reboot in the middle of the upgrade would.
func (c *cluster) requireRefusal(ctx context.Context, old string, n *node) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	output, err := c.nodeCommand(ctx, old, n).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "from a newer Terse") {
		return fmt.Errorf("1.0.0 did not refuse the new schema:\n%s", output)
	}
	return nil
}
