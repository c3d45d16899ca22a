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
	"time"

	"golang.org/x/sync/errgroup"

	"terse/tests/programs"
)

const database = "postgres"

type node struct {
	address, dir string
	process      *programs.Process
}

type cluster struct {
	dir, binary, front string
	settings           []string
	primary, standby   *programs.Postgres
	redis              *programs.Redis
	nodes              [3]*node
	balancer           *programs.Process
}

func (c *cluster) start(ctx context.Context) (err error) {
	if c.dir, err = os.MkdirTemp("", "terse-drill-"); err != nil {
		return err
	}
	c.binary = filepath.Join(c.dir, "terse")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", c.binary, "terse").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	if err := c.startStores(); err != nil {
		return err
	}
	if c.front, err = freeAddress(); err != nil {
		return err
	}
	c.settings = []string{
		"DATABASE_URL=" + c.primary.EitherURL(c.standby, database), "TERSE_DATABASE_REPLICA_URL=" + c.standby.URL(database),
		"REDIS_URL=redis://" + c.redis.Address(), "TERSE_BASE_URL=http://" + c.front, "TERSE_TRUSTED_PROXIES=127.0.0.0/8",
		"TERSE_SHUTDOWN_DELAY=2s", "TERSE_RATE_LIMITS=false",
	}

	balancer := programs.Command(ctx, "haproxy", "-f", "-")
	balancer.Dir, balancer.Env = c.dir, []string{"TERSE_FRONT=" + c.front}
	var together errgroup.Group // The nodes start at once, on an empty database.
	for i := range c.nodes {
		n := &node{dir: filepath.Join(c.dir, fmt.Sprint("node", i+1))}
		if n.address, err = freeAddress(); err != nil {
			return errors.Join(err, together.Wait())
		}
		c.nodes[i], balancer.Env = n, append(balancer.Env, fmt.Sprintf("TERSE_NODE_%d=%s", i+1, n.address))
		together.Go(func() error { return errors.Join(os.Mkdir(n.dir, 0o700), c.startNode(ctx, n)) })
	}
	if err := together.Wait(); err != nil {
		return err
	}
	if balancer.Args[2], err = filepath.Abs("deploy/haproxy.cfg"); err == nil {
		c.balancer, err = programs.Start(balancer, ready(ctx, c.front))
	}
	return err
}

func (c *cluster) startStores() error {
	forPostgres, err := os.ReadFile("deploy/postgres/terse.conf")
	if err != nil {
		return err
	}
	forRedis, err := os.ReadFile("deploy/redis.conf")
	if err != nil {
		return err
	}
	if c.primary, err = programs.StartPostgres(string(forPostgres)); err != nil {
		return err
	}
	if c.standby, err = c.primary.StartStandby("deploy/postgres/standby.sh"); err != nil {
		return err
	}
	c.redis, err = programs.StartRedis(c.dir, string(forRedis))
	return err
}

func (c *cluster) startNode(ctx context.Context, n *node) (err error) {
	command := programs.Command(ctx, c.binary)
	command.Dir, command.Env = n.dir, append([]string{"TERSE_LISTEN=" + n.address}, c.settings...)
	n.process, err = programs.Start(command, ready(ctx, n.address))
	return err
}

func (c *cluster) restartNodes(ctx context.Context) error {
	for _, n := range c.nodes {
		// The pause lets the balancer take one node back before the next leaves.
		if err := errors.Join(n.process.Terminate(), c.startNode(ctx, n), pause(ctx, 1500*time.Millisecond)); err != nil {
			return err
		}
	}
	return nil
}

// terse runs a command, and returns what it printed.
func (c *cluster) terse(ctx context.Context, args ...string) (string, error) {
	command := programs.Command(ctx, c.binary, args...)
	command.Dir, command.Env = c.dir, c.settings
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("terse %v: %w\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output)), nil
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
	for _, server := range []*programs.Postgres{c.primary, c.standby} {
		if server != nil {
			server.Remove()
		}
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

func freeAddress() (string, error) {
	port, err := programs.FreePort()
	return "127.0.0.1:" + port, err
}
