// Drill starts a cluster on loopback from the files in deploy, breaks its parts one by one under
// steady load, and prints what its clients saw. Run it from the root of the checkout, on Linux
// with HAProxy, PostgreSQL and Redis installed. It exits 1 if a target is missed.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Visits int           `default:"500000" help:"Least number of visits to make."`
	Rate   int           `default:"4000" help:"Visits a second."`
	Pause  time.Duration `default:"10s" help:"How long each fault lasts, and the calm between two."`
}

func main() {
	var opts options
	command := kong.Parse(&opts, kong.Name("drill"))
	command.FatalIfErrorf(run(opts))
}

func run(opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	c := &cluster{}
	defer c.remove()
	if err := c.start(ctx); err != nil {
		return err
	}
	w, err := newWorkload(ctx, c)
	if err != nil {
		return err
	}

	stopLoad := w.start(ctx, opts.Rate)
	err = breakThings(ctx, c, w, opts.Pause)
	for err == nil && w.visits.Load() < int64(opts.Visits) {
		err = pause(ctx, time.Second)
	}
	if stopLoad(); err != nil {
		return err
	}
	return report(ctx, w)
}

func breakThings(ctx context.Context, c *cluster, w *workload, length time.Duration) error {
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"killing a node", func() error { c.nodes[0].process.Kill(); return nil }},
		{"starting it again", func() error { return c.startNode(ctx, c.nodes[0]) }},
		{"restarting each node in turn", func() error { return c.restartNodes(ctx) }},
		{"freezing Redis", func() error { return c.redis.Freeze() }},
		{"killing Redis", func() error { c.redis.Kill(); return nil }},
		{"starting Redis again", func() error { return c.redis.Restart() }},
		{"killing the primary", func() error { c.primary.Kill(); return nil }},
		{"promoting the standby", func() error {
			w.promotedAt.Store(new(time.Now()))
			return c.standby.RunScript("deploy/postgres/promote.sh", c.standby.URL(database))
		}},
	} {
		if err := pause(ctx, length); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), step.name)
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return pause(ctx, max(length, recoveryTarget))
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return errors.New("interrupted")
	case <-time.After(length):
		return nil
	}
}
