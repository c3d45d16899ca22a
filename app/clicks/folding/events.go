package folding

import (
	"maps"
	"slices"

	"terse/app/webhooks/events"
	"terse/models"
)

// queueClicks tells webhooks of the visits that count as clicks.
func queueClicks(tx *models.Tx, visits []visit, workspaces map[int64]int64) error {
	var byWorkspace map[int64][]visit
	clicksOf := func(workspaceID int64) (clicks []events.Click) {
		if byWorkspace == nil {
			byWorkspace = groupBy(visits, func(v *visit) int64 { return workspaces[v.linkID] })
		}
		for _, v := range byWorkspace[workspaceID] {
			if !v.bot {
				clicks = append(clicks, events.Click{LinkID: v.linkID, At: v.at})
			}
		}
		return clicks
	}
	for ids := range slices.Chunk(slices.Compact(slices.Sorted(maps.Values(workspaces))), rowsPerStatement) {
		if err := events.QueueClicks(tx, ids, clicksOf); err != nil {
			return err
		}
	}
	return nil
}
