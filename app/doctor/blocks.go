package doctor

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/models"
)

// blocksAgree finds clicks that are stored twice, or that outlived their link. Blocks may hold fewer, once one has been set aside.
func blocksAgree(db *models.DB) Check {
	return Check{Name: "each workspace's blocks hold no more clicks than its days", Run: func(ctx context.Context) error {
		var wrong []int64
		var last blockDay
		for more := true; more && len(wrong) <= examples; {
			var days []blockDay
			err := db.Snapshot(ctx, func(view *gorm.DB) error {
				return view.Raw(`SELECT b.*, d.series, EXISTS (SELECT 1 FROM deleted_links x WHERE x.workspace_id = b.workspace_id) AS erasing
					FROM (SELECT workspace_id, day, CAST(sum(clicks) AS bigint) AS clicks FROM click_blocks WHERE (workspace_id, day) > (?, ?)
						GROUP BY workspace_id, day ORDER BY workspace_id, day LIMIT 1000) b
					LEFT JOIN workspace_days d ON d.id = b.workspace_id AND d.day = b.day ORDER BY b.workspace_id, b.day`,
					last.WorkspaceID, last.Day).Scan(&days).Error
			})
			if err != nil {
				return err
			}
			for _, last = range days {
				// Another check names the damaged ones.
				if series, err := clicks.DecodeSeries(last.Series); err == nil && !last.Erasing && last.Clicks > series.Total().Clicks {
					wrong = slices.Compact(append(wrong, last.WorkspaceID))
				}
			}
			more = len(days) > 0
		}
		return broken("workspaces", wrong)
	}}
}

type blockDay struct {
	WorkspaceID, Day, Clicks int64
	Series                   []byte
	Erasing                  bool
}
