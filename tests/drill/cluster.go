package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"terse/tests/programs"
)

type node struct {
	address, dir string
	process      *programs.Process
}

type cluster struct {
	dir, front string
	// binary is what commands, and nodes that start, run from now on.
	binary   atomic.Pointer[string]
	settings []string
	database database
	redis    *programs.Redis
	nodes    [3]*node
	balancer *programs.Process
}

func (c *cluster) start(ctx context.Context, onFirstRelease bool) (err error) {
	if err := requirePrograms(); err != nil {
		return err
	}
	if c.dir, err = os.MkdirTemp("", "terse-drill-"); err != nil {
		return err
	}
	// Under root, the database runs as another user, who must reach its folders.
	if err := errors.Join(os.Chmod(c.dir, 0o711), c.build(ctx, onFirstRelease)); err != nil {
		return err
	}
	say("Starting etcd, Patroni, PostgreSQL, Redis, HAProxy and three nodes")
	for i := range c.nodes {
		n := &node{dir: filepath.Join(c.dir, fmt.Sprint("node", i+1))}
		if err := errors.Join(os.Mkdir(n.dir, 0o700), pickAddresses(&n.address)); err != nil {
			return err
		}
		c.nodes[i] = n
	}
	if err := errors.Join(c.database.start(ctx, c.dir), c.startRedis()); err != nil {
		return err
	}
	if err := c.startBalancer(ctx); err != nil {
		return err
	}
	c.settings = []string{
		"DATABASE_URL=" + c.database.url("terse", c.database.primary),
		"TERSE_DATABASE_REPLICA_URL=" + c.database.url("terse", c.database.standby),
		"REDIS_URL=redis://" + c.redis.Address(), "TERSE_BASE_URL=http://" + c.front, "TERSE_TRUSTED_PROXIES=127.0.0.0/8",
		"TERSE_SHUTDOWN_DELAY=2s", "TERSE_RATE_LIMITS=false",
	}
	var together errgroup.Group // The nodes start at once, on an empty database.
	for _, n := range c.nodes {
		together.Go(func() error { return c.startNode(ctx, n) })
	}
	if err := together.Wait(); err != nil {
		return err
	}
	return await(ctx, ready(ctx, c.front))
}

func requirePrograms() error {
	if _, err := os.Stat("deploy/haproxy.cfg"); err != nil {
		return fmt.Errorf("run this from the root of the checkout: %w", err)
	}
	// Debian puts HAProxy where only root looks.
	err := os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/sbin")
	for _, program := range []string{"haproxy", "etcd", "patroni", "redis-server", filepath.Join(programs.FindPostgres(), "initdb")} {
		if _, missing := exec.LookPath(program); missing != nil {
			err = errors.Join(err, fmt.Errorf("%s is not installed; docs/operations.md lists the packages", filepath.Base(program)))
		}
	}
	return err
}

func (c *cluster) newBinary() string { return filepath.Join(c.dir, "terse") }

func (c *cluster) build(ctx context.Context, onFirstRelease bool) (err error) {
	say("Building")
	first := c.newBinary()
	if onFirstRelease {
		if first, err = firstReleaseBinary(ctx); err != nil {
			return err
		}
	}
	c.binary.Store(&first)
	return runIn(ctx, ".", "go", "build", "-o", c.newBinary(), "terse")
}

func (c *cluster) startRedis() error {
	configuration, err := os.ReadFile("deploy/redis.conf")
	if err == nil {
		c.redis, err = programs.StartRedis(c.dir, string(configuration))
	}
	return err
}

func (c *cluster) startBalancer(ctx context.Context) error {
	deploy, err := filepath.Abs("deploy")
	if err := errors.Join(err, pickAddresses(&c.front)); err != nil {
		return err
	}
	command := programs.Command(ctx, "haproxy", "-f", deploy+"/haproxy.cfg", "-f", deploy+"/postgres/haproxy.cfg")
	command.Dir, command.Env = c.dir, append(c.database.balancerVariables(), "TERSE_FRONT="+c.front)
	for i, n := range c.nodes {
		command.Env = append(command.Env, fmt.Sprintf("TERSE_NODE_%d=%s", i+1, n.address))
	}
	if c.balancer, err = programs.Start(command, programs.Listening(c.front)); err != nil {
		return err
	}
	return c.database.awaitBalancer(ctx)
}

func (c *cluster) nodeCommand(ctx context.Context, binary string, n *node) *exec.Cmd {
	command := programs.Command(ctx, binary)
	command.Dir, command.Env = n.dir, append([]string{"TERSE_LISTEN=" + n.address}, c.settings...)
	return command
}

func (c *cluster) startNode(ctx context.Context, n *node) (err error) {
	n.process, err = programs.Start(c.nodeCommand(ctx, *c.binary.Load(), n), ready(ctx, n.address))
	return err
}

// terse runs a command, and returns what it printed.
func (c *cluster) terse(ctx context.Context, args ...string) (string, error) {
	command := programs.Command(ctx, *c.binary.Load(), args...)
	command.Dir, command.Env = c.dir, c.settings
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("terse %v: %w\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// showLogs prints the end of each, since they are about to be deleted.
func (c *cluster) showLogs() {
	if c.dir == "" {
		return
	}
	for _, pattern := range []string{"haproxy.log", "db*/patroni.log", "node*/*.log"} {
		paths, _ := filepath.Glob(filepath.Join(c.dir, pattern))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			var lines []string
			for line := range strings.Lines(string(text)) {
				if !strings.Contains(line, "level=INFO") && !strings.Contains(line, "INFO: no action") {
					lines = append(lines, line)
				}
			}
			fmt.Fprintf(os.Stderr, "\n== %s\n%s", path, strings.Join(lines[max(0, len(lines)-40):], ""))
		}
	}
}

func (c *cluster) remove() {
	if c.balancer != nil {
		c.balancer.Kill()
	}
	for _, n := range c.nodes {
		if n != nil && n.process != nil {
			n.process.Kill()
		}
	}
	if c.redis != nil && c.redis.Process != nil {
		c.redis.Kill()
	}
	for _, h := range c.database.hosts {
		h.stop()
	}
	_ = os.RemoveAll(c.dir)
}

func ready(ctx context.Context, address string) func() error {
	return func() error {
		if status := send(ctx, http.MethodGet, address, "/readyz", "", nil).status; status != http.StatusOK {
			return fmt.Errorf("/readyz gives %d", status)
		}
		return nil
	}
}

func pickAddresses(addresses ...*string) (err error) {
	for _, address := range addresses {
		if *address, err = programs.FreeAddress(); err != nil {
			return err
		}
	}
	return nil
}
