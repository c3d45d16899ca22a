package folding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"terse/app/clicks/columnar"
	"terse/models"
)

// EraseDeleted takes the clicks of deleted links out of the blocks, one block to a transaction, and deletes their conversions.
func (c *Compactor) EraseDeleted(ctx context.Context) (failures error) {
	var workspaces []int64
	if err := c.db.Read(ctx).Model(&models.DeletedLink{}).Distinct().Pluck("workspace_id", &workspaces).Error; err != nil {
		return err
	}
	var encoder columnar.Encoder
	for _, workspaceID := range workspaces {
		if err := c.eraseDeletedIn(ctx, &encoder, workspaceID); err != nil && ctx.Err() == nil {
			failures = errors.Join(failures, fmt.Errorf("workspace %d: %w", workspaceID, err))
		}
	}
	return failures
}

func (c *Compactor) eraseDeletedIn(ctx context.Context, encoder *columnar.Encoder, workspaceID int64) error {
	var deleted []models.DeletedLink
	if err := c.db.Read(ctx).Where("workspace_id = ?", workspaceID).Order("link_id").Find(&deleted).Error; err != nil || len(deleted) == 0 {
		return err
	}
	linkIDs, days := make([]int64, len(deleted)), deleted[0]
	for i, link := range deleted {
		linkIDs[i], days.FirstDay, days.LastDay = link.LinkID, min(days.FirstDay, link.FirstDay), max(days.LastDay, link.LastDay)
	}
	covering := func() *gorm.DB {
		return columnar.Covering(c.db.Read(ctx), workspaceID, columnar.Days(days.FirstDay, days.LastDay), linkIDs)
	}
	err := c.rewriteAll(ctx, encoder, workspaceID, covering)
	for more := true; more && err == nil; {
		err = c.db.Write(ctx, func(tx *models.Tx) error {
			ofLinks := models.Among(tx.DB, "link_id", linkIDs)
			erased := tx.Exec("DELETE FROM conversions WHERE id IN (SELECT id FROM conversions WHERE ? LIMIT ?)", ofLinks, rowsAtOnce)
			if more = erased.RowsAffected == rowsAtOnce; more || erased.Error != nil {
				return erased.Error
			}
			// A damaged block cannot be rewritten without those clicks, so only the news of its damage stays.
			err := tx.Exec("UPDATE damaged_values SET content = substr(content, 1, 0) WHERE workspace_id = ? AND place = ? AND day BETWEEN ? AND ?",
				workspaceID, blockPlace, days.FirstDay, days.LastDay).Error
			if err != nil {
				return err
			}
			return tx.Exec("DELETE FROM deleted_links WHERE ?", ofLinks).Error
		})
	}
	return err
}

// rewriteAll lists the blocks again whenever a merge has replaced one meanwhile, since what replaced it may hold its clicks.
func (c *Compactor) rewriteAll(ctx context.Context, encoder *columnar.Encoder, workspaceID int64, covering func() *gorm.DB) error {
	clean := map[int64]bool{}
	for again := true; again; {
		var blocks []models.ClickBlock
		if err := covering().Select("id", "settled").Order("id DESC").Find(&blocks).Error; err != nil {
			return err
		}
		again = false
		for _, block := range slices.DeleteFunc(blocks, func(block models.ClickBlock) bool { return clean[block.ID] }) {
			source, err := c.readSource(ctx, workspaceID, []int64{block.ID})
			if err == nil && source.dropped > 0 {
				err = c.replace(ctx, encoder, source, block.Settled)
			}
			if errors.Is(err, errReplaced) {
				again = true
			} else if err != nil {
				return err
			}
			clean[block.ID] = true
		}
	}
	return nil
}

// ClearSome deletes as much of the statistics of a workspace with no links as suits one short transaction, and reports whether
// none are left.
func ClearSome(tx *models.Tx, workspaceID int64) (empty bool, err error) {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return false, err
	}
	for table, most := range map[string]int64{"click_blocks": blocksAtOnce, "conversions": rowsAtOnce} {
		erased := tx.Exec("DELETE FROM "+table+" WHERE id IN (SELECT id FROM "+table+" WHERE workspace_id = ? LIMIT ?)", workspaceID, most)
		if erased.Error != nil || erased.RowsAffected == most {
			return false, erased.Error
		}
	}
	return true, tx.Exec("DELETE FROM workspace_days WHERE id = ?", workspaceID).Error
}
