package linkcheck

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"terse/internal/lease"
	"terse/internal/panics"
	"terse/models"
)

const (
	// PollEvery is how often a node looks for new links, and for sites that are due.
	PollEvery = 250 * time.Millisecond
	// maxTurns bounds the requests that one node has in flight.
	maxTurns = 16
	// enrolFor keeps a large backlog of links from holding up the checks.
	enrolFor = time.Second
)

// A lease outlasts one request.
var siteLease = lease.Kind{Table: "watched_sites", Key: "id", Until: "rests_until", Length: 6 * timeout}

// Patrol fetches pages. It leases a whole site for one request at a time, so across all nodes a site
// is paced, and one with many links holds up only its own.
type Patrol struct {
	*Service
	log     *slog.Logger
	fetcher *fetcher
	turns   sync.WaitGroup
	running atomic.Int64
}

// NewPatrol returns this node's patrol.
func NewPatrol(s *Service, log *slog.Logger) *Patrol {
	return &Patrol{Service: s, log: log, fetcher: newFetcher(s.config.BaseURL, s.config.AllowPrivateHosts)}
}

// Dispatch takes in new links and starts a turn for each site that is due. It does not wait for the turns.
func (p *Patrol) Dispatch(ctx context.Context) (err error) {
	for _, enrol := range []func(context.Context) (bool, error){p.enrolNew, p.enrolAlternates} {
		for end, more := time.Now().Add(enrolFor), true; more && time.Now().Before(end); {
			if more, err = enrol(ctx); err != nil {
				return err
			}
		}
	}
	var due []models.WatchedSite
	err = p.db.Read(ctx).Where("due_at <= ?", p.db.Now()).Order("due_at").Limit(maxTurns - int(p.running.Load())).Find(&due).Error
	if err != nil {
		return err
	}
	for _, site := range due {
		held, err := p.claim(ctx, site.ID)
		if err != nil {
			return err
		} else if held == nil {
			continue
		}
		p.running.Add(1)
		p.turns.Go(func() {
			defer p.running.Add(-1)
			err := panics.Catch(func() error { // After a panic, the site rests until its lease runs out.
				restsUntil, err := p.checkNext(ctx, site.ID)
				return errors.Join(err, p.release(ctx, site.ID, held, restsUntil))
			})
			if err != nil && ctx.Err() == nil {
				p.log.Error("checking a destination failed", "error", err)
			}
		})
	}
	return nil
}

// Close waits for the turns, which end with Dispatch's context.
func (p *Patrol) Close() {
	p.turns.Wait()
	p.fetcher.close()
}

func (p *Patrol) claim(ctx context.Context, siteID int64) (held *lease.Lease, err error) {
	err = p.db.Write(ctx, func(tx *models.Tx) (err error) {
		if held, err = lease.TakeIn(tx, p.db, siteLease, siteID, gorm.Expr("due_at <= ?", p.db.Now())); held == nil {
			return err
		}
		return held.Row(tx.DB).UpdateColumn("due_at", held.Until()).Error
	})
	return held, err
}

// release sets the site's next turn, and forgets a site that has rested and has no page left.
func (p *Patrol) release(ctx context.Context, siteID int64, held *lease.Lease, restsUntil time.Time) error {
	return p.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		// The row is taken before the pages are read, so that one enrolled meanwhile is either seen or wakes the site again.
		rested := held.Row(tx.DB).UpdateColumns(map[string]any{"due_at": restsUntil, "rests_until": restsUntil})
		if rested.Error != nil || rested.RowsAffected == 0 { // The lease ran out, and passed to another worker.
			return rested.Error
		}
		var first models.WatchedPage
		found := tx.Select("due_at").Where("site_id = ?", siteID).Order("due_at").Limit(1).Find(&first)
		switch {
		case found.Error != nil:
			return found.Error
		case found.RowsAffected == 0 && !restsUntil.After(p.db.Now()):
			return tx.Exec("DELETE FROM watched_sites WHERE id = ?", siteID).Error
		case first.DueAt.After(restsUntil):
			return tx.Exec("UPDATE watched_sites SET due_at = ? WHERE id = ?", first.DueAt.UTC(), siteID).Error
		}
		return nil
	})
}
