package reputation

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/models"
)

const (
	sweepBatch  = 2000
	urgentBatch = 500
	sweepCursor = "feed sweep"
)

// Sweep compares the newest links, the busiest and the next stretch of the rest with the feeds, and
// releases those that have left them. It makes no call, so it spends no budget.
func (g *Gate) Sweep(ctx context.Context) error {
	if g.feeds.Empty() {
		return nil
	}
	held, err := g.expiredHolds(ctx, []string{SourceFeeds}, sweepBatch)
	if err != nil {
		return err
	}
	for _, link := range held {
		if err := g.sweepOne(ctx, &link, true); err != nil {
			return err
		}
	}
	cursor := models.Counter{Name: sweepCursor}
	if err := g.db.Read(ctx).Find(&cursor).Error; err != nil {
		return err
	}
	unlisted := func() *gorm.DB {
		return linkquery.All(g.db.Read(ctx)).Select("l.*").
			Where("NOT EXISTS (SELECT 1 FROM blocks b WHERE b.anchor = 'link:' || l.id AND b.source = ?)", SourceFeeds)
	}
	var newest, busy, links []models.Link
	err = errors.Join(
		unlisted().Order("l.id DESC").Limit(urgentBatch).Find(&newest).Error,
		busiestFirst(unlisted(), g.db.Now()).Limit(urgentBatch).Find(&busy).Error,
		unlisted().Where("l.id > ?", cursor.Value).Order("l.id").Limit(sweepBatch).Find(&links).Error,
	)
	if err != nil {
		return err
	}
	for _, link := range distinct(slices.Concat(newest, busy, links)) {
		if err := g.sweepOne(ctx, &link, false); err != nil {
			return err
		}
	}
	return g.db.Write(ctx, func(tx *models.Tx) error { return g.passOver(tx, links) })
}

func (g *Gate) sweepOne(ctx context.Context, link *models.Link, blocked bool) error {
	urls, err := openToJudgement(g.db.Read(ctx), link)
	if err != nil {
		return err
	}
	findings := make([]Finding, len(urls))
	for i, url := range urls {
		if findings[i], err = g.askFeeds(ctx, url); err != nil {
			return err
		}
	}
	if !blocked && !slices.ContainsFunc(findings, is(Refused)) {
		return nil
	}
	return g.settle(ctx, link.ID, g.db.Now(), urls, []string{SourceFeeds}, findings)
}

// passOver moves the cursor past the links, or back to the start after the last of them.
func (g *Gate) passOver(tx *models.Tx, links []models.Link) error {
	cursor := models.Counter{Name: sweepCursor}
	if len(links) == sweepBatch {
		cursor.Value = links[len(links)-1].ID
	}
	// Where there are services, checked_at orders their rechecks, and a sweep must not put those off.
	if now := g.db.Now(); len(g.sources) == 0 && len(links) > 0 {
		// Rows in use are left for the next round, since waiting for them in this order could deadlock.
		idle := linkquery.All(tx.DB).Select("id").Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: "SKIP LOCKED"}).
			Where("id BETWEEN ? AND ? AND checked_at <= ?", links[0].ID, links[len(links)-1].ID, now.Add(-newRest))
		if err := linkquery.All(tx.DB).Where("id IN (?)", idle).UpdateColumn("checked_at", now).Error; err != nil {
			return err
		}
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&cursor).Error
}
