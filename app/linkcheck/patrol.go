package watch

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"terse/app/panics"
	"terse/models"
)

const (
	// PollEvery is how often a node looks for new links, and for sites that are due.
	PollEvery = 250 * time.Millisecond
	// lease outlasts one request, and is how long a killed worker's site waits for another.
	lease = 6 * timeout
	// maxTurns bounds the requests that one node has in flight.
	maxTurns = 16
	// enrolFor keeps a large backlog of links from holding up the checks.
	enrolFor = time.Second
)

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
func (s *Service) NewPatrol(log *slog.Logger) *Patrol {
	return &Patrol{Service: s, log: log, fetcher: newFetcher(s.BaseURL, s.AllowPrivate)}
}

// Dispatch takes in new links and starts a turn for each site that is due. It does not wait for the turns.
func (p *Patrol) Dispatch(ctx context.Context) (err error) {
	for end, more := time.Now().Add(enrolFor), true; more && time.Now().Before(end); {
		if more, err = p.enrolNew(ctx); err != nil {
			return err
		}
	}
	var due []models.WatchedSite
	if err := p.DB.Read(ctx).Where("due_at <= ?", p.DB.Now()).Order("due_at").Limit(maxTurns - int(p.running.Load())).Find(&due).Error; err != nil {
		return err
	}
	for _, site := range due {
		if mine, err := p.claim(ctx, &site); err != nil {
			return err
		} else if !mine {
			continue
		}
		p.running.Add(1)
		p.turns.Go(func() {
			defer p.running.Add(-1)
			err := panics.Catch(func() error { // After a panic, the site rests until its lease runs out.
				restsUntil, err := p.checkNext(ctx, site.ID)
				return errors.Join(err, p.release(ctx, site, restsUntil))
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

func (p *Patrol) claim(ctx context.Context, site *models.WatchedSite) (mine bool, err error) {
	err = p.DB.Write(ctx, func(tx *models.Tx) error {
		now := p.DB.Now()
		site.RestsUntil = now.Add(lease)
		claimed := tx.Exec("UPDATE watched_sites SET due_at = ?, rests_until = ? WHERE id = ? AND due_at <= ?", site.RestsUntil, site.RestsUntil, site.ID, now)
		mine = claimed.RowsAffected == 1
		return claimed.Error
	})
	return mine, err
}

// release sets the site's next turn, and forgets a site that has rested and has no page left.
func (p *Patrol) release(ctx context.Context, site models.WatchedSite, restsUntil time.Time) error {
	return p.DB.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		// The row is taken before the pages are read, so that one enrolled meanwhile is either seen or wakes the site again.
		held := tx.Exec("UPDATE watched_sites SET due_at = ?, rests_until = ? WHERE id = ? AND rests_until = ?", restsUntil, restsUntil, site.ID, site.RestsUntil)
		if held.Error != nil || held.RowsAffected == 0 { // The lease ran out, and passed to another worker.
			return held.Error
		}
		var first models.WatchedPage
		found := tx.Select("due_at").Where("site_id = ?", site.ID).Order("due_at").Limit(1).Find(&first)
		switch {
		case found.Error != nil:
			return found.Error
		case found.RowsAffected == 0 && !restsUntil.After(p.DB.Now()):
			return tx.Exec("DELETE FROM watched_sites WHERE id = ?", site.ID).Error
		case first.DueAt.After(restsUntil):
			return tx.Exec("UPDATE watched_sites SET due_at = ? WHERE id = ?", first.DueAt.UTC(), site.ID).Error
		}
		return nil
	})
}
