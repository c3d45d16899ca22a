package folding

import (
	"context"
	"maps"
	"slices"
	"time"

	"terse/app/rollup"
	"terse/models"
)

// eraseBatch keeps each transaction of a clean-up short.
const eraseBatch = 5000

// FirstDetailedDay is the oldest UTC day whose detail a tier keeps.
func FirstDetailedDay(tier models.Tier, now time.Time) int64 {
	if tier.DetailDays == 0 {
		return rollup.DayOf(now) + 1
	}
	return rollup.DayOf(now) - int64(tier.DetailDays)
}

// EraseLink deletes a link's figures and takes them out of its workspace's.
func EraseLink(tx *models.Tx, link *models.Link) error {
	if err := lockWorkspaces(tx, link.WorkspaceID); err != nil {
		return err
	}
	var days []models.ClickDay
	if err := tx.Table(string(models.LinkDays)).Where("id = ?", link.ID).Find(&days).Error; err != nil || len(days) == 0 {
		return err
	}
	for _, row := range days {
		if err := subtractDay(tx, link.WorkspaceID, row); err != nil {
			return err
		}
	}
	for _, statement := range []string{
		"DELETE FROM link_days WHERE id = ?", "DELETE FROM link_quarters WHERE link_id = ?", "DELETE FROM click_totals WHERE link_id = ?",
	} {
		if err := tx.Exec(statement, link.ID).Error; err != nil {
			return err
		}
	}
	return nil
}

func subtractDay(tx *models.Tx, workspaceID int64, linkRow models.ClickDay) error {
	row, whole, err := workspaceDay(tx, workspaceID, linkRow.Day)
	if err != nil {
		return err
	}
	part, err := decodeDay(linkRow)
	if err != nil {
		return err
	}
	whole.series.Subtract(part.series)
	row.Series = whole.series.Encode()
	if len(row.Detail) > 0 {
		whole.detail.Subtract(part.detail)
		row.Detail = whole.detail.Encode()
	}
	return saveDays(tx, models.WorkspaceDays, row)
}

func workspaceDay(tx *models.Tx, workspaceID, number int64) (row models.ClickDay, figures day, err error) {
	if err := tx.Table(string(models.WorkspaceDays)).Where("id = ? AND day = ?", workspaceID, number).Take(&row).Error; err != nil {
		return row, figures, err
	}
	figures, err = decodeDay(row)
	return row, figures, err
}

// EraseOldDetail removes the breakdowns that are older than their tier keeps, a workspace's day at a time.
func EraseOldDetail(ctx context.Context, db *models.DB) error {
	var tiers []models.Tier
	if err := db.Read(ctx).Find(&tiers).Error; err != nil {
		return err
	}
	for _, tier := range tiers {
		for more := true; more; {
			var due []models.ClickDay
			err := db.Read(ctx).Table("workspace_days d").Select("d.id", "d.day").
				Joins("JOIN workspaces w ON w.id = d.id JOIN users u ON u.id = w.owner_id").
				Where("d.detail IS NOT NULL AND d.day < ? AND u.tier_id = ?", FirstDetailedDay(tier, db.Now()), tier.ID).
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
	_, figures, err := workspaceDay(tx, workspaceID, number)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(figures.detail.Links)), rowsPerStatement) {
		if err := tx.Exec("UPDATE link_days SET detail = NULL WHERE day = ? AND id IN ?", number, ids).Error; err != nil {
			return err
		}
	}
	err = tx.Exec("DELETE FROM link_quarters WHERE workspace_id = ? AND quarter >= ? AND quarter < ?",
		workspaceID, number*rollup.QuartersPerDay, (number+1)*rollup.QuartersPerDay).Error
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE workspace_days SET detail = NULL WHERE id = ? AND day = ?", workspaceID, number).Error
}
