package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// Patroni answers 200 on these paths for a member in that role.
const (
	primaryRole     = "/primary"
	synchronousRole = "/sync"
)

// database is three hosts, and the balancer's two addresses for them.
type database struct {
	hosts            []*host
	primary, standby string
	password         string
}

func (d *database) start(ctx context.Context, dir string) error {
	d.password = rand.Text()
	var peers, clients []string
	for _, name := range []string{"db1", "db2", "db3"} {
		h, err := newHost(dir, name)
		if err != nil {
			return err
		}
		d.hosts, peers, clients = append(d.hosts, h), append(peers, name+"=http://"+h.etcdPeer), append(clients, h.etcdClients)
	}
	var together errgroup.Group
	for _, h := range d.hosts {
		together.Go(func() error {
			if err := h.configure(strings.Join(peers, ","), strings.Join(clients, ","), d.password); err != nil {
				return err
			}
			return h.start()
		})
	}
	if err := errors.Join(together.Wait(), pickAddresses(&d.primary, &d.standby)); err != nil {
		return err
	}
	if err := d.awaitWhole(ctx); err != nil {
		return err
	}
	primary, err := d.hostIn(ctx, primaryRole)
	if err != nil {
		return err
	}
	if _, err := d.numbers(ctx, primary.postgres, "CREATE USER terse PASSWORD '"+d.password+"'"); err != nil {
		return err
	}
	_, err = d.numbers(ctx, primary.postgres, "CREATE DATABASE terse OWNER terse")
	return err
}

// url is for a user's database of the same name.
func (d *database) url(user, address string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%[1]s?sslmode=disable", user, d.password, address)
}

func (d *database) balancerVariables() []string {
	variables := []string{"TERSE_PRIMARY=" + d.primary, "TERSE_STANDBY=" + d.standby}
	for i, h := range d.hosts {
		_, port, _ := net.SplitHostPort(h.patroni.APIAddress)
		variables = append(variables, fmt.Sprintf("TERSE_POSTGRES_%d=%s", i+1, h.postgres), fmt.Sprintf("TERSE_PATRONI_PORT_%d=%s", i+1, port))
	}
	return variables
}

func (d *database) hostIn(ctx context.Context, role string) (*host, error) {
	for _, h := range d.hosts {
		if h.plays(ctx, role) {
			return h, nil
		}
	}
	return nil, fmt.Errorf("no member answers to %s", role)
}

// awaitWhole waits until the database could lose another host: both standbys replay what the primary writes, and either may be promoted.
func (d *database) awaitWhole(ctx context.Context) error {
	return await(ctx, func() error {
		primary, err := d.hostIn(ctx, primaryRole)
		if err != nil {
			return err
		}
		for _, h := range d.hosts {
			if h != primary && !h.plays(ctx, synchronousRole) {
				return fmt.Errorf("%s is not a synchronous standby", h.name)
			}
		}
		following, err := d.numbers(ctx, primary.postgres,
			"SELECT pid FROM pg_stat_replication WHERE state = 'streaming' AND sent_lsn - replay_lsn < 1e6")
		if len(following) != len(d.hosts)-1 {
			return errors.Join(fmt.Errorf("%s has %d standbys", primary.name, len(following)), err)
		}
		return nil
	})
}

// awaitBalancer waits until it leads to the right members. Before its first checks it takes each for both.
func (d *database) awaitBalancer(ctx context.Context) error {
	return await(ctx, func() error {
		for range d.hosts {
			for address, condition := range map[string]string{d.primary: "NOT pg_is_in_recovery()", d.standby: "pg_is_in_recovery()"} {
				if found, err := d.numbers(ctx, address, "SELECT 1 WHERE "+condition); len(found) == 0 {
					return errors.Join(fmt.Errorf("%s leads to the wrong member", address), err)
				}
			}
		}
		return nil
	})
}

func (d *database) stallReplication(ctx context.Context, primary *host) error {
	senders, err := d.numbers(ctx, primary.postgres, "SELECT pid FROM pg_stat_replication")
	for _, pid := range senders {
		err = errors.Join(err, primary.patroni.FreezeBackend(pid))
	}
	return err
}

// numbers runs a statement as the superuser, and returns its one column.
func (d *database) numbers(ctx context.Context, address, statement string) ([]int, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, d.url("postgres", address))
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, statement) // The rows carry its error.
	return pgx.CollectRows(rows, pgx.RowTo[int])
}
