package reputation

import (
	"context"
	"fmt"

	"terse/app/access"
	"terse/app/destination"
)

// Examine tells an admin what every rule and source says of a destination, even those that Check
// would not reach. It costs a call to each service.
func (g *Gate) Examine(ctx context.Context, actor access.Actor, url destination.URL) ([]Finding, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	add := func(rule string, outcome Outcome, detail string) {
		findings = append(findings, Finding{Source: rule, Outcome: outcome, Detail: detail})
	}
	if refusal := g.unreachable(url); refusal != nil {
		add("Address", Refused, refusal.Message)
	} else {
		add("Address", Clean, "")
	}
	switch block, err := g.blocks.Match(ctx, url); {
	case err != nil:
		return nil, err
	case block != nil:
		add("Blocklist", Refused, fmt.Sprintf("%s is blocked: %s", block.Pattern, block.Reason))
	default:
		add("Blocklist", Clean, "")
	}
	switch allowance, err := allowanceFor(g.db.Read(ctx), url); {
	case err != nil:
		return nil, err
	case allowance != nil:
		add("Allowlist", Allowed, allowance.Pattern+" is allowed, whatever the sources below say.")
	}
	if refusal := g.shortener(url); refusal != nil {
		add("Other shorteners", Refused, refusal.Message)
	} else if !g.config.AllowShorteners {
		add("Other shorteners", Clean, "")
	}
	if !g.feeds.Empty() {
		listing, err := g.askFeeds(ctx, url)
		if err != nil {
			return nil, err
		}
		shared, err := g.feeds.HeldBack(ctx, url)
		if err != nil {
			return nil, err
		}
		if shared != "" && listing.Outcome == Clean {
			listing.Outcome, listing.Detail = Skipped, "A feed lists "+shared+", which many people share, so that entry is held back."
		}
		findings = append(findings, listing)
	}
	return append(findings, g.askServices(ctx, url, tries)...), nil
}
