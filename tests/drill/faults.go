package main

import (
	"context"
	"errors"
	"strings"
	"time"
)

const upgradeFault = "upgrade"

type fault struct {
	name, title string
	cause       func(context.Context, scene) error
	// extraClicks allows for visits that a node counted just before it died, and that the balancer then sent to another.
	extraClicks int64
}

// scene is a cluster under load, and how long a passing fault lasts in it.
type scene struct {
	*workload
	length time.Duration
}

// The upgrade is first, since the cluster then starts on the old version.
var faults = []fault{
	{name: upgradeFault, title: "Nodes upgraded from 1.0.0 in turn", cause: upgradeNodes},
	{name: "kill-node", title: "A node killed", cause: killNode, extraClicks: visitors},
	{name: "redis", title: "Redis frozen and thawed, then killed", cause: breakRedis},
	{name: "kill-primary", title: "The primary's host killed", cause: killPrimary},
	{name: "freeze-primary", title: "The primary's host frozen", cause: freezePrimary},
	{name: "freeze-postgres", title: "Only its PostgreSQL frozen", cause: freezePostgres},
	{name: "kill-postgres", title: "Only its PostgreSQL killed", cause: killPostgres},
	{name: "freeze-standby", title: "A standby's host frozen", cause: freezeStandby},
}

func faultNames() string {
	var names []string
	for _, f := range faults {
		names = append(names, f.name)
	}
	return strings.Join(names, ",")
}

func killNode(ctx context.Context, s scene) error {
	s.nodes[0].process.Kill()
	return errors.Join(pause(ctx, s.length), s.startNode(ctx, s.nodes[0]))
}

func breakRedis(ctx context.Context, s scene) error {
	if err := errors.Join(s.redis.Freeze(), pause(ctx, s.length), s.redis.Thaw(), pause(ctx, s.length)); err != nil {
		return err
	}
	s.redis.Kill()
	return errors.Join(pause(ctx, s.length), s.redis.Restart())
}

// killPrimary first holds back what the primary sends to its standbys. On loopback even asynchronous replication
// would lose nothing otherwise, and the old primary would have nothing to rewind.
func killPrimary(ctx context.Context, s scene) error {
	const heldBack = 500 * time.Millisecond
	return s.loseHost(ctx, primaryRole, func(h *host) error {
		return errors.Join(s.database.stallReplication(ctx, h), pause(ctx, heldBack), h.kill())
	}, (*host).start)
}

func freezeStandby(ctx context.Context, s scene) error {
	return s.loseHost(ctx, synchronousRole, (*host).freeze, (*host).thaw)
}

// killPostgres leaves it to Patroni to start the server again.
func killPostgres(ctx context.Context, s scene) error {
	return s.loseHost(ctx, primaryRole, func(h *host) error { return h.patroni.KillPostgres() }, func(*host) error { return nil })
}

func freezePrimary(ctx context.Context, s scene) error {
	return s.loseHost(ctx, primaryRole, (*host).freeze, (*host).thaw)
}

func freezePostgres(ctx context.Context, s scene) error {
	return s.loseHost(ctx, primaryRole, func(h *host) error { return h.patroni.FreezePostgres() }, (*host).thaw)
}

// loseHost touches nothing until links can be made again without the host. It then only gives the host back, as its power would.
func (s scene) loseHost(ctx context.Context, role string, lose, giveBack func(*host) error) error {
	lost, err := s.database.hostIn(ctx, role)
	if err != nil {
		return err
	}
	if err := lose(lost); err != nil {
		return err
	}
	if err := s.awaitCreate(ctx); err != nil {
		return err
	}
	say("  links can be made again")
	return giveBack(lost)
}
