package pulls

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"terse/internal/text"
	"terse/models"
)

var phases = []models.PullPhase{models.PullLinks, models.PullVisits, models.PullCompare}

// Steps says how far a pull has come. Each of the source's links is a step in each phase.
func (p *Pull) Steps() (done, all int64) {
	links := max(p.SourceLinks, p.LinksDone, 1)
	if all = links * int64(len(phases)); p.Status == models.ImportDone {
		return all, all
	}
	return links*int64(slices.Index(phases, p.Phase)) + p.LinksDone, all
}

// Progress says what a running pull is doing.
func (p *Pull) Progress(now time.Time) string {
	links := fmt.Sprintf("%s of %s", humanize.Comma(min(p.LinksDone, p.SourceLinks)), text.Count(p.SourceLinks, "link"))
	progress := map[models.PullPhase]string{
		models.PullLinks:   "Bringing links: " + links + ".",
		models.PullVisits:  fmt.Sprintf("Bringing visits: %s new so far, through %s.", humanize.Comma(p.AddedVisits), links),
		models.PullCompare: "Comparing with Shlink: " + links + ".",
	}[p.Phase]
	if wait := p.WaitsUntil.Sub(now); wait >= time.Second {
		progress += fmt.Sprintf(" Shlink has asked for a pause, which ends in %s.", wait.Round(time.Second))
	}
	return progress
}

// Summary gives the totals that a finished pull has compared.
func (p *Pull) Summary() string {
	return fmt.Sprintf("Of Shlink’s %s and %s, %s and %s are here.", text.Count(p.SourceLinks, "link"), text.Count(p.SourceVisits, "visit"),
		text.Count(p.LinksHere, "link"), text.Count(p.VisitsHere, "visit"))
}
