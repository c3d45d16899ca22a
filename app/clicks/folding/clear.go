package folding

import (
	"context"
	"errors"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// ClearLink erases the visits of a link that stays, and says how many they were. Each day goes from the blocks and the sums in one
// transaction, so they agree wherever it is cut short.
func (r *Repairer) ClearLink(ctx context.Context, workspaceID, linkID int64) (visits int64, err error) {
	var numbers []int64
	if err := r.db.Read(ctx).Table(string(models.LinkDays)).Where("id = ?", linkID).Order("day").Pluck("day", &numbers).Error; err != nil {
		return 0, err
	}
	var encoder columnar.Encoder
	for _, number := range numbers {
		var cleared clicks.Figures
		err := r.db.Write(ctx, func(tx *models.Tx) (err error) {
			if err := lockWorkspaces(tx, workspaceID); err != nil {
				return err
			}
			if cleared, err = r.clearSums(tx, workspaceID, linkID, number); err != nil {
				return err
			}
			return r.clearBlocks(tx, &encoder, workspaceID, linkID, number)
		})
		if err != nil {
			return visits, err
		}
		visits += cleared.Clicks + cleared.Bots
	}
	return visits, nil
}

func (r *Repairer) clearSums(tx *models.Tx, workspaceID, linkID, number int64) (cleared clicks.Figures, err error) {
	stored, err := findDays(tx, models.LinkDays, number, linkID)
	if err != nil {
		return cleared, err
	}
	figures, err := decodeDay(stored[0])
	if err != nil {
		if figures, err = r.repairLinkDay(tx, workspaceID, stored[0]); err != nil {
			return cleared, err
		}
	}
	cleared = figures.series.Total()
	if err := r.eraseFromDay(tx, workspaceID, number, []int64{linkID}); err != nil {
		return cleared, err
	}
	return cleared, tx.Exec("UPDATE click_totals SET clicks = clicks - ? WHERE link_id = ?", cleared.Clicks, linkID).Error
}

func (r *Repairer) clearBlocks(tx *models.Tx, encoder *columnar.Encoder, workspaceID, linkID, number int64) error {
	var covering []models.ClickBlock
	err := columnar.Covering(tx.DB, workspaceID, columnar.Days(number, number), []int64{linkID}).Select("id", "settled").Find(&covering).Error
	if err != nil {
		return err
	}
	for _, stored := range covering {
		if err := r.clearBlock(tx, encoder, workspaceID, linkID, stored); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repairer) clearBlock(tx *models.Tx, encoder *columnar.Encoder, workspaceID, linkID int64, stored models.ClickBlock) error {
	rest := &source{workspaceID: workspaceID, ids: []int64{stored.ID}}
	var block columnar.Block
	err := block.Each(columnar.ByIDs(tx.DB, stored.ID), columnar.Everything(), func() { rest.add(&block, []int64{linkID}) })
	if _, damaged := errors.AsType[clicks.Unreadable](err); damaged {
		return r.setBlockAside(tx, workspaceID, stored.ID)
	} else if err != nil || rest.dropped == 0 {
		return err
	}
	blocks, err := rest.encode(encoder, stored.Settled)
	if err != nil {
		return err
	}
	return rest.swap(tx, blocks)
}
