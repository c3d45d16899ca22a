package folding

import (
	"context"
	"maps"
	"slices"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/models"
)

// eraseBatch keeps each transaction of a clean-up short.
const eraseBatch = 5000

// EraseOldDetail removes the breakdowns and blocks that are older than their tier keeps and are not held, a workspace's day at a time.
func EraseOldDetail(ctx context.Context, db *models.DB) error {
	err := db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("ends_at <= ?", db.Now()).Delete(&models.DetailHold{}).Error
	})
	if err != nil {
		return err
	}
	var tiers []models.Tier
	if err := db.Read(ctx).Find(&tiers).Error; err != nil {
		return err
	}
	for _, tier := range tiers {
		for more := true; more; {
			var due []models.ClickDay
			first := plans.FirstDetailedDay(tier.DetailDays, db.Now())
			// A day on which only bots came has a block, and no other detail.
			err := db.Read(ctx).Table(`(SELECT id, day FROM workspace_days WHERE detail IS NOT NULL AND day < ?
				UNION ALL SELECT workspace_id, day FROM click_blocks WHERE day < ?) d`, first, first).Distinct("d.id", "d.day").
				Joins("JOIN workspaces w ON w.id = d.id JOIN users u ON u.id = w.owner_id").Where("u.tier_id = ?", tier.ID).
				Where("NOT EXISTS (SELECT 1 FROM detail_holds h WHERE h.workspace_id = d.id AND h.first_day <= d.day)").
				Limit(eraseBatch).Find(&due).Error
			if err != nil {
				return err
			}
			for _, row := range due {
				if err := db.Write(ctx, func(tx *models.Tx) error { return eraseDetail(tx, row.ID, row.Day) }); err != nil {
					return err
				}
			}
			more = len(due) == eraseBatch
		}
	}
	return nil
}

func eraseDetail(tx *models.Tx, workspaceID, number int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
	}
	visited, err := linksWithDetail(tx, workspaceID, number)
	if err != nil {
		return err
	}
	if err := tx.Exec("UPDATE link_days SET detail = NULL WHERE day = ? AND ?", number, models.Among(tx.DB, "id", visited)).Error; err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM click_blocks WHERE workspace_id = ? AND day = ?", workspaceID, number).Error; err != nil {
		return err
	}
	err = tx.Exec("UPDATE conversions SET profile = NULL WHERE workspace_id = ? AND profile IS NOT NULL AND clicked_at < ?",
		workspaceID, (number+1)*clicks.MillisPerDay).Error
	if err != nil {
		return err
	}
	// What was set aside holds the same detail.
	err = tx.Where("workspace_id = ? AND day <= ? AND place NOT LIKE '%.series'", workspaceID, number).Delete(&models.DamagedValue{}).Error
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE workspace_days SET detail = NULL WHERE id = ? AND day = ?", workspaceID, number).Error
}

// linksWithDetail takes all of the workspace's links if its day cannot say which were clicked.
func linksWithDetail(tx *models.Tx, workspaceID, number int64) (ids []int64, err error) {
	stored, err := findDays(tx, models.WorkspaceDays, number, workspaceID)
	if err != nil {
		return nil, err
	}
	if detail := new(clicks.Detail); detail.AddEncoded(stored[0].Detail) == nil {
		return slices.Collect(maps.Keys(detail.Links)), nil
	}
	err = linkquery.InWorkspace(tx.DB, workspaceID).Pluck("id", &ids).Error
	return ids, err
}
