// Drill starts a cluster on loopback from the files in deploy, breaks its parts one by one under steady load, and prints what
// its clients saw. It exits 1 if a target is missed. "drill cluster" only starts that cluster. Run either from the root of
// the checkout, on Linux with HAProxy, PostgreSQL, Patroni, etcd and Redis installed.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type commands struct {
	Run     drillCommand   `cmd:"" default:"withargs" help:"Break a cluster's parts under load, and report."`
	Cluster clusterCommand `cmd:"" help:"Run a cluster until Ctrl-C."`
}

func main() {
	command := kong.Parse(&commands{}, kong.Name("drill"), kong.Vars{"faults": faultNames()})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	command.BindTo(ctx, (*context.Context)(nil))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

type clusterCommand struct{}

func (clusterCommand) Run(ctx context.Context) error {
	const admin = "admin@example.com"
	c := &cluster{}
	defer c.remove()
	if err := c.start(ctx, false); err != nil {
		return err
	}
	if _, err := c.terse(ctx, "user", "add", admin, "--admin", "--tier", "premium"); err != nil {
		return err
	}
	link, err := c.terse(ctx, "login-link", admin)
	if err != nil {
		return err
	}
	fmt.Printf("Terse is at http://%s\nSign in as %s within 15 minutes: %s\n", c.front, admin, link)
	fmt.Printf("The database's members: http://%s/cluster\n", c.database.hosts[0].patroni.APIAddress)
	fmt.Printf("Logs are under %s. Ctrl-C stops the cluster and deletes its data.\n", c.dir)
	<-ctx.Done()
	return nil
}

func say(text string) { fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), text) }

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return errors.New("interrupted")
	case <-time.After(length):
		return nil
	}
}

// await tries until it succeeds, or for so long that a slow machine cannot be the reason.
func await(ctx context.Context, try func() error) error {
	const patience = 90 * time.Second
	err := try()
	for deadline := time.Now().Add(patience); err != nil && time.Now().Before(deadline); err = try() {
		if err := pause(ctx, 250*time.Millisecond); err != nil {
			return err
		}
	}
	return err
}
