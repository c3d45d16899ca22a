package reputation

import (
	"context"
	"fmt"
	"time"

	"terse/app/destination"
	"terse/models"
)

// Examine tells an admin what every rule and source says of a destination, even those that Check
// would not reach. It costs a call to each service.
func (g *Gate) Examine(ctx context.Context, url destination.URL) ([]Finding, error) {
	var findings []Finding
	add := func(rule string, outcome Outcome, detail string) {
		findings = append(findings, Finding{Source: rule, Outcome: outcome, Detail: detail})
	}
	if refusal := g.unreachable(url); refusal != nil {
		add("Address", Refused, refusal.Message)
	} else {
		add("Address", Clean, "")
	}
	switch block, err := g.Blocks.Match(ctx, url); {
	case err != nil:
		return nil, err
	case block != nil:
		add("Blocklist", Refused, fmt.Sprintf("%s is blocked: %s", block.Pattern, block.Reason))
	default:
		add("Blocklist", Clean, "")
	}
	switch allowance, err := allowanceFor(g.DB.Read(ctx), url); {
	case err != nil:
		return nil, err
	case allowance != nil:
		add("Allowlist", Allowed, allowance.Pattern+" is allowed, whatever the sources below say.")
	}
	if refusal := g.shortener(url); refusal != nil {
		add("Other shorteners", Refused, refusal.Message)
	} else if !g.AllowShorteners {
		add("Other shorteners", Clean, "")
	}
	if !g.Feeds.Empty() {
		listing, err := g.askFeeds(ctx, url)
		if err != nil {
			return nil, err
		}
		findings = append(findings, listing)
	}
	return append(findings, g.askServices(ctx, url, tries)...), nil
}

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
	// At is when a service was last asked, to the minute, or a feed last loaded. It is nil if never.
	At *time.Time
}

// States describes each configured source, and gives the same answer on every node.
func (g *Gate) States(ctx context.Context) ([]State, error) {
	var states []State
	for _, service := range g.Sources {
		var seen models.ServiceState
		state := State{Name: service.Name(), Health: Untried}
		if err := g.DB.Read(ctx).Where("name = ?", state.Name).Take(&seen).Error; err == nil {
			state.Health, state.Detail, state.At = health(seen.Problem), seen.Problem, &seen.AskedAt
		} else if !models.Missing(err) {
			return nil, err
		}
		states = append(states, state)
	}
	for _, feed := range g.Feeds.List {
		stored, err := g.Feeds.Stored(ctx, feed)
		if err != nil {
			return nil, err
		}
		state := State{Name: feed.Name, Health: health(stored.Problem), Detail: fmt.Sprintf("entries in use: %d", stored.Entries), At: stored.RefreshedAt}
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
