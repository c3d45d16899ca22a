package linkcheck

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"golang.org/x/net/publicsuffix"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/models"
)

const (
	enrolBatch = 500
	// lookBack finds the links that PostgreSQL committed after others with higher ids.
	lookBack = 10_000
)

// atOnce is the due time of a page whose title is awaited. It sorts before any backlog of checks.
var atOnce = time.Unix(0, 0).UTC()

type newLink struct {
	ID, WorkspaceID, OwnerID int64
	Destination, Title       string
}

// enrolNew starts to watch the next batch of the links that are not watched yet.
func (s *Service) enrolNew(ctx context.Context) (more bool, err error) {
	var after int64
	const newest = "SELECT link_id FROM watched_pages WHERE alternate = 0 ORDER BY link_id DESC LIMIT 1"
	if err := s.db.Read(ctx).Raw(newest).Scan(&after).Error; err != nil {
		return false, err
	}
	if s.db.Postgres() {
		after -= lookBack
	}
	var ids []int64
	err = linkquery.All(s.db.Read(ctx)).
		Where("l.id > ? AND NOT EXISTS (SELECT 1 FROM watched_pages p WHERE p.link_id = l.id AND p.alternate = 0 AND p.link_id > ?)",
			after, after).
		Order("l.id").Limit(enrolBatch).Pluck("l.id", &ids).Error
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == enrolBatch, s.db.Write(ctx, func(tx *models.Tx) error {
		var found []newLink
		// The lock keeps a link from being deleted meanwhile. One that is going already is skipped.
		err := linkquery.WithWorkspaces(tx.DB).Select("l.id, l.workspace_id, w.owner_id, l.destination, l.title").
			Clauses(clause.Locking{Strength: "KEY SHARE", Table: clause.Table{Name: "l"}, Options: "SKIP LOCKED"}).
			Where("l.id IN ?", ids).Order("l.id").Find(&found).Error
		if err != nil {
			return err
		}
		pages := make([]models.WatchedPage, len(found))
		for i, link := range found {
			pages[i] = newPage(link.ID, link.WorkspaceID, link.Destination, link.Title == "" && link.OwnerID != models.PoolOwnerID, s.db.Now())
		}
		return s.enrol(tx, pages)
	})
}

// enrolAlternates starts to watch the next batch of the addresses that links have been given beside their own.
func (s *Service) enrolAlternates(ctx context.Context) (more bool, err error) {
	var ids []int64
	err = s.db.Read(ctx).Model(&models.AlternateDestination{}).Where("watched = FALSE").Distinct().Order("link_id").Limit(enrolBatch).
		Pluck("link_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return len(ids) == enrolBatch, s.db.Write(ctx, func(tx *models.Tx) error {
		var found []models.Link
		// A link that is being edited waits for the next round, so that the addresses which are marked are those that were read.
		err := linkquery.ByIDs(tx.DB, ids).Select("id, workspace_id, control").
			Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: "SKIP LOCKED"}).Order("id").Find(&found).Error
		if err != nil {
			return err
		}
		var pages []models.WatchedPage
		locked := make([]int64, len(found))
		for i, link := range found {
			locked[i] = link.ID
			for _, address := range link.Controls().Alternates() {
				page := newPage(link.ID, link.WorkspaceID, address, false, s.db.Now())
				page.Alternate = hashOf(address) | 1
				pages = append(pages, page)
			}
		}
		if err := tx.Model(&models.AlternateDestination{}).Where("link_id IN ?", locked).Update("watched", true).Error; err != nil {
			return err
		}
		return s.enrol(tx, pages)
	})
}

// enrol keeps what is known of the pages that are watched already.
func (s *Service) enrol(tx *models.Tx, pages []models.WatchedPage) error {
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(pages, 25).Error; err != nil {
		return err
	}
	return wakeSites(tx.DB, s.db.Now(), pages...)
}

func newPage(linkID, workspaceID int64, address string, wantsTitle bool, now time.Time) models.WatchedPage {
	page := models.WatchedPage{
		LinkID: linkID, WorkspaceID: workspaceID, SiteID: siteOf(address), Destination: address, WantsTitle: wantsTitle, DueAt: now,
	}
	if wantsTitle {
		page.DueAt = atOnce
	}
	return page
}

// siteOf goes by the registered domain, or made-up subdomains would each get a pace of their own.
func siteOf(address string) int64 {
	url, _ := destination.Parse(address) // Those of apps, which are never fetched, share a site.
	name, err := publicsuffix.EffectiveTLDPlusOne(url.Host)
	if err != nil {
		name = url.Host
	}
	return hashOf(name)
}

func hashOf(text string) int64 {
	sum := sha256.Sum256([]byte(text))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// wakeSites makes the pages' sites due as soon as they have rested. It takes their rows in order, so that workers cannot deadlock.
func wakeSites(tx *gorm.DB, now time.Time, pages ...models.WatchedPage) error {
	sites := map[int64]bool{}
	for _, page := range pages {
		sites[page.SiteID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(sites)) {
		err := tx.Exec(`INSERT INTO watched_sites (id, due_at, rests_until) VALUES (?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET due_at = watched_sites.rests_until`, id, now, now).Error
		if err != nil {
			return err
		}
	}
	return nil
}
