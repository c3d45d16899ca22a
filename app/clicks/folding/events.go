package folding

import (
	"maps"
	"slices"
	"time"

	"terse/app/webhooks/events"
	"terse/models"
)

// workspacesAtOnce keeps statements small: SQLite's driver binds n parameters in n² steps.
const workspacesAtOnce = 100

// queueClicks tells webhooks of the visits that count as clicks.
func queueClicks(tx *models.Tx, visits []visit, workspaces map[int64]int64) error {
	var grouped map[int64][]visit
	clicksOf := func(workspaceID int64) (clicks []events.Click) {
		if grouped == nil {
			grouped = byWorkspace(visits, workspaces)
		}
		for _, v := range grouped[workspaceID] {
			if v.profile != nil {
				clicks = append(clicks, events.Click{LinkID: v.linkID, At: time.UnixMilli(v.at)})
			}
		}
		return clicks
	}
	for ids := range slices.Chunk(slices.Compact(slices.Sorted(maps.Values(workspaces))), workspacesAtOnce) {
		if err := events.QueueClicks(tx, ids, clicksOf); err != nil {
			return err
		}
	}
	return nil
}
