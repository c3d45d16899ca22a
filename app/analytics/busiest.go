package analytics

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terse/app/clicks"
	"terse/models"
)

// busiestDays bounds the work. A day's detail grows with its clicks and its links, so the longest are the busiest.
const busiestDays = 1000

// Busiest returns the links, of any workspace, with the most clicks today and yesterday.
func (s *Service) Busiest(ctx context.Context, most int) ([]int64, error) {
	var details [][]byte
	err := s.db.Read(ctx).Table(string(models.WorkspaceDays)).Where("detail IS NOT NULL AND day >= ?", clicks.DayOf(s.db.Now())-1).
		Order("length(detail) DESC").Limit(busiestDays).Pluck("detail", &details).Error
	if err != nil {
		return nil, err
	}
	var sum clicks.Detail
	for _, detail := range details {
		_ = sum.AddEncoded(detail) // A damaged day only leaves its links out of the cache, until they are visited.
	}
	ids := slices.SortedFunc(maps.Keys(sum.Links), func(a, b int64) int { return cmp.Compare(sum.Links[b], sum.Links[a]) })
	return ids[:min(len(ids), most)], nil
}
