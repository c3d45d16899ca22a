package reputation

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/blocks"
	"terse/app/clicks"
	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/models"
)

const (
	day = 24 * time.Hour
	// recheckBatch is the most links of each kind that one run takes.
	recheckBatch = 200

	// How long each kind of link rests between checks. A link is new for a day.
	newRest   = time.Hour
	busyRest  = 6 * time.Hour
	otherRest = 7 * day
)

// ErrBudgetSpent means that a recheck must wait for the next hour.
var ErrBudgetSpent = errors.New("the budget for rechecks is spent")

// Recheck asks the services about saved links again, as far as the budget allows.
func (g *Gate) Recheck(ctx context.Context) error {
	if len(g.sources) == 0 || g.config.RecheckBudget == 0 {
		return nil
	}
	held, err := g.expiredHolds(ctx, g.serviceNames(), recheckBatch)
	if err != nil {
		return err
	}
	if err := g.recheckAll(ctx, held, true); err != nil {
		return err
	}
	due, err := g.dueLinks(ctx)
	if err != nil {
		return err
	}
	return g.recheckAll(ctx, due, false)
}

func (g *Gate) serviceNames() []string {
	names := make([]string, len(g.sources))
	for i, service := range g.sources {
		names[i] = service.Name()
	}
	return names
}

// dueLinks takes new and busy links in turn, so that neither kind starves the other, and then the rest.
func (g *Gate) dueLinks(ctx context.Context) ([]models.Link, error) {
	now := g.db.Now()
	resting := func(rest time.Duration) *gorm.DB {
		return linkquery.WithWorkspaces(g.db.Read(ctx)).Select("l.*").
			Where(linkquery.Live(now)).Where("l.checked_at <= ? AND NOT "+blocks.Stopped, now.Add(-rest)).Limit(recheckBatch)
	}
	var fresh, busy, others, due []models.Link
	err := errors.Join(
		resting(newRest).Where("l.checked_at > ? AND l.created_at > ?", now.Add(-day), now.Add(-day)).Order("l.checked_at").Find(&fresh).Error,
		busiestFirst(resting(busyRest), now).Find(&busy).Error,
		resting(otherRest).Order("l.checked_at").Find(&others).Error,
	)
	for i := range max(len(fresh), len(busy)) {
		if i < len(busy) {
			due = append(due, busy[i])
		}
		if i < len(fresh) {
			due = append(due, fresh[i])
		}
	}
	// A link with many destinations rests longer, so that it takes no more of the budget than another.
	due = slices.DeleteFunc(due, func(link models.Link) bool {
		return now.Sub(link.CheckedAt) < newRest*time.Duration(len(link.Destinations()))
	})
	return distinct(append(due, others...)), err
}

// busiestFirst keeps those of the links l that were clicked today or yesterday.
func busiestFirst(links *gorm.DB, now time.Time) *gorm.DB {
	return links.Joins("JOIN click_totals t ON t.link_id = l.id").
		Where("l.id IN (SELECT id FROM link_days WHERE day >= ?)", clicks.DayOf(now)-1).Order("t.clicks DESC")
}

func (g *Gate) recheckAll(ctx context.Context, links []models.Link, blocked bool) error {
	for _, link := range links {
		if !slices.ContainsFunc(g.sources, func(service *Service) bool { return !service.breaker.resting(g.db.Now()) }) {
			return nil
		}
		switch err := g.recheck(ctx, &link, blocked); {
		case errors.Is(err, ErrBudgetSpent) && len(link.Destinations()) > 1: // A cheaper link may still fit.
		case errors.Is(err, ErrBudgetSpent):
			return nil
		case err != nil:
			return err
		}
	}
	return nil
}

func (g *Gate) recheck(ctx context.Context, link *models.Link, blocked bool) error {
	asked := g.db.Now()
	urls, err := openToJudgement(g.db.Read(ctx), link)
	if err != nil {
		return err
	}
	if err := g.spend(ctx, int64(len(urls)*len(g.sources)), blocked); err != nil {
		return err
	}
	var findings []Finding
	for _, url := range urls {
		if err := g.Pace(ctx); err != nil {
			return err
		}
		// One attempt each keeps the count of calls exact.
		findings = append(findings, g.askServices(ctx, url, 1)...)
	}
	return g.settle(ctx, link.ID, asked, urls, g.serviceNames(), findings)
}

// Listed looks again at a saved destination that belongs to no link, within the same budget.
func (g *Gate) Listed(ctx context.Context, url destination.URL) (bool, error) {
	if allowance, err := allowanceFor(g.db.Read(ctx), url); allowance != nil || err != nil {
		return false, err
	}
	listed, err := g.feeds.Lists(ctx, url)
	if listed || err != nil || len(g.sources) == 0 || g.config.RecheckBudget == 0 {
		return listed, err
	}
	if err := errors.Join(g.spend(ctx, int64(len(g.sources)), false), g.Pace(ctx)); err != nil {
		return false, err
	}
	return slices.ContainsFunc(g.askServices(ctx, url, 1), is(Refused)), nil
}

// spend takes calls from the day's budget, which is released evenly, an hour ahead, so that links made
// in the evening are rechecked too. Blocked links get at most half: Google's verdicts expire within
// minutes, and renewing them would otherwise take it all.
func (g *Gate) spend(ctx context.Context, calls int64, blocked bool) error {
	now := g.db.Now()
	released := int64(g.config.RecheckBudget) * int64(now.Hour()+1) / 24
	var blockCalls int64
	if blocked {
		blockCalls = calls
	}
	return g.db.Write(ctx, func(tx *models.Tx) error {
		today := models.RecheckDay{Day: clicks.DayOf(now)}
		if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&today).Error; err != nil {
			return err
		}
		spent := tx.Exec(`UPDATE recheck_days SET calls = calls + ?, block_calls = block_calls + ?
			WHERE day = ? AND calls <= ? AND block_calls <= ?`,
			calls, blockCalls, today.Day, released-calls, released/2-blockCalls)
		if spent.Error == nil && spent.RowsAffected == 0 {
			return ErrBudgetSpent
		}
		return spent.Error
	})
}
