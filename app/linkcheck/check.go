package linkcheck

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/app/destination"
	"terse/app/links"
	"terse/models"
)

const (
	// siteGap is the least time between two requests to one site.
	siteGap = 5 * time.Second
	// How long a page rests after a check that it passed, and after any other.
	aliveRest, doubtRest = 7 * day, day
	// deadAfter failures in a row, each a day apart, make a page dead.
	deadAfter = 3
)

// checkNext deals with the site's first page that is due, and returns when the site may be asked again.
func (p *Patrol) checkNext(ctx context.Context, siteID int64) (restsUntil time.Time, err error) {
	now := p.db.Now()
	page, link, err := p.nextDue(ctx, siteID, now)
	switch {
	case err != nil:
		return now.Add(siteLease.Length), err
	case link == nil:
		return now, nil
	case page.Alternate == 0 && link.Destination != page.Destination:
		return now, p.startOver(ctx, page, link)
	case page.Alternate != 0 && !slices.Contains(link.Controls().Alternates(), page.Destination):
		return now, p.db.Write(ctx, func(tx *models.Tx) error { return unchanged(tx, page).Delete(&models.WatchedPage{}).Error })
	}
	if wanted, err := p.worthChecking(ctx, link, page); err != nil {
		return now.Add(siteLease.Length), err
	} else if !wanted {
		return now, p.putOff(ctx, page, now.Add(doubtRest))
	}

	found := p.fetcher.fetch(ctx, page.Destination, page.WantsTitle && link.Title == "", now)
	restsUntil = p.db.Now().Add(max(found.rest, siteGap))
	if ctx.Err() != nil { // A shutdown says nothing about the page.
		return restsUntil, ctx.Err()
	}
	if found.title != "" {
		if err := p.links.FillTitle(ctx, link, found.title); err != nil {
			return restsUntil, err
		}
	}
	return restsUntil, p.db.Write(ctx, func(tx *models.Tx) error {
		_, err := replace(tx, page, afterCheck(page, found, now))
		return err
	})
}

// nextDue takes the newest link first among equals, since its owner may be waiting for the title. With no page due, the link is nil.
func (p *Patrol) nextDue(ctx context.Context, siteID int64, now time.Time) (page models.WatchedPage, link *links.Link, err error) {
	next := p.db.Read(ctx).Where("site_id = ? AND due_at <= ?", siteID, now).Order("due_at, link_id DESC").Limit(1).Find(&page)
	if next.Error != nil || next.RowsAffected == 0 {
		return page, nil, next.Error
	}
	link, err = p.linkOf(ctx, &page)
	return page, link, err
}

// worthChecking leaves out addresses that are not in use, those of apps, and anonymous links, which have no owner to tell.
func (p *Patrol) worthChecking(ctx context.Context, link *links.Link, page models.WatchedPage) (bool, error) {
	var workspace models.Workspace
	err := p.db.Read(ctx).Select("owner_id").Where("id = ?", link.WorkspaceID).Find(&workspace).Error
	return inUse(link, page, p.db.Now()) && !destination.ForApp(page.Destination) && workspace.OwnerID != models.PoolOwnerID, err
}

// putOff also forgets what was known of the page, which would otherwise go stale.
func (p *Patrol) putOff(ctx context.Context, page models.WatchedPage, until time.Time) error {
	return p.db.Write(ctx, func(tx *models.Tx) error {
		later := models.WatchedPage{
			LinkID: page.LinkID, Alternate: page.Alternate, WorkspaceID: page.WorkspaceID, SiteID: page.SiteID, Destination: page.Destination,
			WantsTitle: page.WantsTitle, DueAt: until,
		}
		_, err := replace(tx, page, later)
		return err
	})
}

// startOver forgets what was known of a link's earlier destination, and queues the new one with its own site.
func (p *Patrol) startOver(ctx context.Context, page models.WatchedPage, link *links.Link) error {
	return p.db.Write(ctx, func(tx *models.Tx) error {
		fresh := newPage(link.ID, link.WorkspaceID, link.Destination, page.WantsTitle, p.db.Now())
		if replaced, err := replace(tx, page, fresh); err != nil || !replaced {
			return err
		}
		return wakeSites(tx.DB, p.db.Now(), fresh)
	})
}

// replace does nothing if the link has gone, or if another worker got there first.
func replace(tx *models.Tx, old, fresh models.WatchedPage) (bool, error) {
	update := unchanged(tx, old).Select("*")
	if fresh.Dead { // The owner may have been told since the page was read.
		update = update.Omit("told")
	}
	updated := update.Updates(&fresh)
	return updated.RowsAffected == 1, updated.Error
}

func unchanged(tx *models.Tx, page models.WatchedPage) *gorm.DB {
	return tx.Model(&models.WatchedPage{}).Where("link_id = ? AND alternate = ? AND due_at = ?", page.LinkID, page.Alternate, page.DueAt.UTC())
}

func afterCheck(page models.WatchedPage, found finding, now time.Time) models.WatchedPage {
	page.DueAt = now.Add(doubtRest)
	if found.verdict == unknown {
		return page
	}
	page.CheckedAt, page.Outcome = &now, found.outcome
	if found.verdict == failed {
		if page.Failures++; page.FailingSince == nil {
			page.FailingSince = &now
		}
		page.Dead = page.Failures >= deadAfter
		return page
	}
	page.Failures, page.FailingSince, page.Dead, page.Told = 0, nil, false, false
	page.DueAt, page.WantsTitle = now.Add(aliveRest), page.WantsTitle && found.verdict != served
	return page
}
