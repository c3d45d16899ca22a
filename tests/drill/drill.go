package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

type drillCommand struct {
	Faults []string      `enum:"${faults}" default:"${faults}" help:"Faults to bring about."`
	Rate   int           `default:"4000" help:"Visits a second."`
	Pause  time.Duration `default:"5s" help:"How long each passing fault lasts, and the calm before and after each."`
}

// outcome is what the clients saw from just before one fault until all was well again.
type outcome struct {
	fault                  fault
	visits, failed, clicks int64
	withoutCreates         time.Duration
	// unhealed says why the database did not get back to three members.
	unhealed error
}

func (d drillCommand) Validate() error {
	if d.Rate < 1 {
		return errors.New("--rate must be at least 1")
	}
	return nil
}

func (d drillCommand) Run(ctx context.Context) (err error) {
	c := &cluster{}
	defer func() {
		if err != nil && ctx.Err() == nil {
			c.showLogs()
		}
		c.remove()
	}()
	if err := c.start(ctx, slices.Contains(d.Faults, upgradeFault)); err != nil {
		return err
	}
	w, err := newWorkload(ctx, c)
	if err != nil {
		return err
	}
	var outcomes []outcome
	for _, f := range faults {
		if !slices.Contains(d.Faults, f.name) {
			continue
		}
		seen, err := d.try(ctx, w, f)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		if outcomes = append(outcomes, seen); seen.unhealed != nil {
			break
		}
	}
	return report(ctx, w, outcomes)
}

// try stops the load after the fault, so that its clicks can be compared exactly.
func (d drillCommand) try(ctx context.Context, w *workload, f fault) (seen outcome, err error) {
	visits, failed, clicks := w.visits.Load(), w.failedVisits.Load(), w.countedClicks(ctx, 0)
	stopLoad := w.start(ctx, d.Rate)
	if err = pause(ctx, d.Pause); err == nil {
		say(f.title)
		err = f.cause(ctx, scene{workload: w, length: d.Pause})
	}
	if err == nil {
		seen.unhealed = w.database.awaitWhole(ctx)
		err = errors.Join(w.awaitCreate(ctx), pause(ctx, d.Pause))
	}
	if stopLoad(); err != nil {
		return seen, err
	}
	seen.fault, seen.withoutCreates = f, w.creates.longestGap()
	seen.visits, seen.failed = w.visits.Load()-visits, w.failedVisits.Load()-failed
	seen.clicks = w.countedClicks(ctx, clicks+seen.visits-seen.failed) - clicks
	return seen, ctx.Err()
}
