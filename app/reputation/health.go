package reputation

import (
	"context"
	"fmt"
	"strings"
	"time"

	"terse/models"
)

// Health is how a source is doing.
type Health string

// A source is Untried until some node has used it.
const (
	Working Health = "working"
	Failing Health = "failing"
	Untried Health = "untried"
)

// State is what the nodes last saw of a source. It holds no key.
type State struct {
	Name   string
	Health Health
	// Detail is the problem, and for a feed its size.
	Detail string
	// HeldBack is the shared hosts that a feed lists, and that it is not allowed to block.
	HeldBack []string
	// At is when a service was last asked, to the minute, or a feed last loaded. It is nil if never.
	At *time.Time
}

// States describes each configured source, and gives the same answer on every node.
func (g *Gate) States(ctx context.Context) ([]State, error) {
	var states []State
	for _, service := range g.sources {
		var seen models.ServiceState
		state := State{Name: service.Name(), Health: Untried}
		if err := g.db.Read(ctx).Where("name = ?", state.Name).Take(&seen).Error; err == nil {
			state.Health, state.Detail, state.At = health(seen.Problem), seen.Problem, &seen.AskedAt
		} else if !models.Missing(err) {
			return nil, err
		}
		states = append(states, state)
	}
	for _, feed := range g.feeds.List {
		stored, err := g.feeds.Stored(ctx, feed)
		if err != nil {
			return nil, err
		}
		state := State{
			Name: feed.Name, Health: health(stored.Problem), Detail: fmt.Sprintf("entries in use: %d", stored.Entries), At: stored.RefreshedAt,
		}
		if stored.SharedHosts > 0 {
			state.Detail += fmt.Sprintf("; shared hosts held back: %d", stored.SharedHosts)
			state.HeldBack = strings.Fields(stored.HeldBack)
		}
		if stored.Problem != "" {
			state.Detail = stored.Problem + "; " + state.Detail
		} else if stored.RefreshedAt == nil {
			state.Health = Untried
		}
		states = append(states, state)
	}
	return states, nil
}

func health(problem string) Health {
	if problem != "" {
		return Failing
	}
	return Working
}
