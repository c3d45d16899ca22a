package links

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"terse/app/access"
	"terse/app/clicks/folding"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/models"
)

// AddHistory counts visits from another shortener, each once however often it comes, and says how many were new. Where a file had
// brought only their number, they leave the link's ImportedClicks.
func (s *Service) AddHistory(tx *models.Tx, workspaceID int64, history []folding.Past) (int, error) {
	if _, err := plans.Lock(tx, workspaceID); err != nil {
		return 0, err
	}
	added, err := s.repairer.AddHistory(tx, workspaceID, history)
	if err != nil {
		return 0, err
	}
	counts := map[int64]int64{}
	for _, past := range added {
		counts[past.LinkID]++
	}
	var numbered []models.Link
	err = linkquery.Among(tx.DB, slices.Collect(maps.Keys(counts))).Where("l.imported_clicks > 0").Select("l.id, l.imported_clicks").
		Find(&numbered).Error
	if err != nil {
		return 0, err
	}
	for _, link := range numbered {
		left := max(link.ImportedClicks-counts[link.ID], 0)
		if err := tx.Exec("UPDATE links SET imported_clicks = ? WHERE id = ?", left, link.ID).Error; err != nil {
			return 0, err
		}
	}
	return len(added), nil
}

// SpendClicks counts against a link's limit what has been used of it elsewhere, and reports whether it had any left.
func (s *Service) SpendClicks(tx *models.Tx, linkID, clicks int64) (spent bool, err error) {
	limit := s.db.ControlNumber("max_clicks")
	changed := tx.Exec("UPDATE links AS l SET used_clicks = CASE WHEN l.used_clicks + @clicks < "+limit+" THEN l.used_clicks + @clicks ELSE "+
		limit+" END WHERE l.id = @id AND l.used_clicks < "+limit, sql.Named("clicks", clicks), sql.Named("id", linkID))
	return changed.RowsAffected > 0, changed.Error
}

// Named returns the ids of the workspace's links that each name leads to, on any of its domains.
func (s *Service) Named(ctx context.Context, actor access.Actor, names []string) (map[string][]int64, error) {
	domainIDs := []int64{models.DefaultDomain}
	for _, host := range s.hosts.Of(actor.WorkspaceID) {
		if site := s.hosts.Find(host); site != nil {
			domainIDs = append(domainIDs, site.ID)
		}
	}
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return !slugs.Possible(name) })
	var keys []slugs.Key
	for _, domainID := range domainIDs {
		for _, name := range names {
			keys = append(keys, slugs.KeyOf(domainID, name))
		}
	}
	claims, err := slugs.ReadKeys(s.db.Read(ctx), keys...)
	if err != nil {
		return nil, err
	}
	named := map[string][]int64{}
	for _, domainID := range domainIDs {
		for _, name := range names {
			slug := claims.Find(domainID, name)
			if slug != nil && slug.WorkspaceID == actor.WorkspaceID && slug.LinkID != nil && !slices.Contains(named[name], *slug.LinkID) {
				named[name] = append(named[name], *slug.LinkID)
			}
		}
	}
	return named, nil
}
