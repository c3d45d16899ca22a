// Package reputation is the gate that every destination passes before it is saved, and again later.
package reputation

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"terse/app/blocks"
	"terse/app/config"
	"terse/app/destination"
	"terse/app/reputation/feeds"
	"terse/internal/fault"
	"terse/models"
)

// Gate is the one check that every destination passes. A copy shares the state of its sources.
type Gate struct {
	db      *models.DB
	blocks  *blocks.Service
	feeds   *feeds.Set
	sources []*Service
	// own is Terse's public address.
	own destination.URL
	// custom reports whether a host is a verified custom domain.
	custom func(host string) bool
	config *config.Config
	log    *slog.Logger

	clearSites map[string]bool
}

// NewGate returns the gate.
func NewGate(
	db *models.DB, blocks *blocks.Service, feeds *feeds.Set, sources []*Service,
	own destination.URL, custom func(host string) bool, config *config.Config, log *slog.Logger,
) *Gate {
	return &Gate{db: db, blocks: blocks, feeds: feeds, sources: sources, own: own, custom: custom, config: config, log: log}
}

// CallsOut reports whether a check may cost a call to an outside service.
func (g *Gate) CallsOut() bool { return len(g.sources) > 0 }

// ChecksReputation reports whether any feed or outside service is asked.
func (g *Gate) ChecksReputation() bool { return g.CallsOut() || !g.feeds.Empty() }

// WithoutCalls returns a gate that asks no outside service.
func (g *Gate) WithoutCalls() *Gate {
	quiet := *g
	quiet.sources = nil
	return &quiet
}

// ForBatch returns a gate that has asked the blocklist about all of these destinations' sites in one query.
// A block that comes later still stops their links, as it stops any other.
func (g *Gate) ForBatch(ctx context.Context, urls []destination.URL) (batch *Gate, err error) {
	batch = new(*g)
	batch.clearSites, err = g.blocks.ClearSites(ctx, urls)
	return batch, err
}

func (g *Gate) checkBlocklist(ctx context.Context, url destination.URL) error {
	if g.clearSites != nil && g.clearSites[blocks.TargetOf(url).Site] {
		return nil
	}
	block, err := g.blocks.Match(ctx, url)
	if block == nil {
		return err
	}
	return blocks.Refusal(block)
}

// Check refuses a destination that must not be saved. It calls outside services, so no transaction may be open.
func (g *Gate) Check(ctx context.Context, url destination.URL) error {
	if url.App != "" { // The sources know only web pages.
		return g.checkBlocklist(ctx, url)
	}
	if refusal := g.unreachable(url); refusal != nil {
		return refusal
	}
	if err := g.checkBlocklist(ctx, url); err != nil {
		return err
	}
	shortener := g.shortener(url)
	if shortener == nil && !g.ChecksReputation() {
		return nil
	}
	if allowance, err := allowanceFor(g.db.Read(ctx), url); allowance != nil || err != nil {
		return err
	}
	if shortener != nil {
		return shortener
	}
	listing, err := g.askFeeds(ctx, url)
	if err != nil {
		return err
	}
	if listing.Outcome == Refused {
		return listing.refusal()
	}
	return decide(g.askServices(ctx, url, tries))
}

// decide lets any hit refuse, and one clean answer stand in for the services that gave none.
func decide(findings []Finding) error {
	if hit := slices.IndexFunc(findings, is(Refused)); hit >= 0 {
		return findings[hit].refusal()
	}
	if unchecked(findings) {
		unavailable := fault.New(fault.CheckUnavailable,
			"The destination could not be checked just now, so nothing was saved. Try again in a moment.")
		unavailable.RetryAfter = restPeriod
		return unavailable
	}
	return nil
}

// unchecked reports whether some service should have answered and none did.
func unchecked(findings []Finding) bool {
	return slices.ContainsFunc(findings, is(Unanswered)) && !slices.ContainsFunc(findings, is(Clean)) &&
		!slices.ContainsFunc(findings, is(Refused))
}

// unreachable holds the two rules that the allowlist cannot override.
func (g *Gate) unreachable(url destination.URL) *fault.Error {
	// The name is usually pointed here both with www. and without, and either serves the same links.
	own := strings.TrimPrefix(url.Host, "www.") == strings.TrimPrefix(g.own.Host, "www.")
	own = own || strings.Trim(url.Host, "[]") == g.config.DomainTarget
	// The port is ignored, except on a developer's machine, where other ports are other programs.
	if own && (!url.Private() || url.Port == g.own.Port) || g.custom(url.Host) {
		return fault.New(fault.UnsafeDestination, "This is already one of this service's own addresses. Shorten the page that it leads to.")
	}
	if !g.config.AllowPrivateHosts && url.Private() {
		return fault.New(fault.UnsafeDestination,
			"%s is a private or local address, which other people cannot reach. Use a public one.", url.Host)
	}
	return nil
}

func (g *Gate) askFeeds(ctx context.Context, url destination.URL) (Finding, error) {
	listed, err := g.feeds.Lists(ctx, url)
	return g.finding(SourceFeeds, Verdict{Listed: listed, Threat: "harmful content"}), err
}

// Pace waits until one more Check fits within the rates that bulk work may ask of the services.
// With no service it returns at once.
func (g *Gate) Pace(ctx context.Context) error {
	for _, service := range g.sources {
		if err := service.bulk.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
