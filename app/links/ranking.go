package links

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/models"
)

// Column is what a Ranking sorts by. Its zero value is the time that a link was made.
type Column int

// The columns.
const (
	MadeAt Column = iota
	Code
	Destination
	Title
	Clicks
	// LifetimeClicks includes those that a link had before it was imported.
	LifetimeClicks
	Chance
)

var columnSQL = [...]string{
	MadeAt: "l.created_at", Code: "lower(l.code)", Destination: "l.destination", Title: "lower(l.title)", Clicks: clicksOf,
	LifetimeClicks: clicksOf + " + l.imported_clicks", Chance: "random()",
}

// Ranking is a stretch of a sorted list, for the clients that number their pages and keep no cursor.
type Ranking struct {
	By         Column
	Descending bool
	// Limit is negative for all that follow Offset.
	Offset, Limit int
}

// Rank returns the ids of a stretch of the links that match a query.
func (s *Service) Rank(ctx context.Context, actor access.Actor, query Query, ranking Ranking) (ids []int64, err error) {
	f, err := s.newFilter(ctx, actor.WorkspaceID, query)
	if err != nil {
		return nil, err
	}
	direction := ""
	if ranking.Descending {
		direction = " DESC"
	}
	err = s.db.Browse(ctx, func(view *gorm.DB) error {
		links, err := f.bySets(view)
		if err != nil {
			return err
		}
		links = links.Order(columnSQL[ranking.By] + direction + ", l.id" + direction).Offset(ranking.Offset).Limit(ranking.Limit)
		return links.Pluck("l.id", &ids).Error
	})
	return ids, err
}

// GetMany returns some of the workspace's links in the order of their ids, and passes over those that are gone.
func (s *Service) GetMany(ctx context.Context, actor access.Actor, ids []int64) ([]*Link, error) {
	links := s.inWorkspace(ctx, actor)
	found, err := s.load(links.Where(models.Among(links, "l.id", ids)))
	places := make(map[int64]int, len(ids))
	for place, id := range ids {
		places[id] = place
	}
	slices.SortFunc(found, func(a, b *Link) int { return places[a.ID] - places[b.ID] })
	return found, err
}

// LifetimeTotals counts the workspace's links, and adds up their LifetimeClicks.
func (s *Service) LifetimeTotals(ctx context.Context, actor access.Actor) (links, clicks int64, err error) {
	totals := linkquery.InWorkspace(s.db.Read(ctx), actor.WorkspaceID).
		Select("count(*), CAST(coalesce(sum(" + columnSQL[LifetimeClicks] + "), 0) AS bigint)")
	err = models.EachRow(totals, func() error { return nil }, &links, &clicks)
	return links, clicks, err
}
