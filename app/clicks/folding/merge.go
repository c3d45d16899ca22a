package folding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

const (
	// MergeEvery is how often a Compactor runs.
	MergeEvery = 10 * time.Second
	// mergedFrom is how many small blocks a day that has not ended may have.
	mergedFrom = 8
	// mergedAtOnce bounds the memory that small blocks take, as columnar.MaxRows does that of large ones.
	mergedAtOnce = 512
	// smallRows is the size below which a block costs about the same to rewrite whatever it holds.
	smallRows = 1024
)

type workspaceDay struct{ WorkspaceID, Day int64 }

// Merge joins the small blocks that folds leave. It changes no figure, so it can stop, or run twice at once, at any point.
// Each workspace's day gets one merge in a round, so a backlog in one does not keep the others waiting.
func (c *Compactor) Merge(ctx context.Context) (failures error) {
	today := clicks.DayOf(c.db.Now())
	var due []workspaceDay
	err := c.db.Read(ctx).Model(&models.ClickBlock{}).Select("workspace_id", "day").Where("settled = FALSE").Group("workspace_id, day").
		Having("day < ? OR count(*) >= ?", today, mergedFrom).Find(&due).Error
	if err != nil {
		return err
	}
	var encoder columnar.Encoder
	for len(due) > 0 && ctx.Err() == nil {
		due = slices.DeleteFunc(due, func(day workspaceDay) bool {
			more, err := c.mergeOnce(ctx, &encoder, day, day.Day < today)
			if err != nil && !errors.Is(err, errReplaced) && ctx.Err() == nil {
				failures = errors.Join(failures, fmt.Errorf("workspace %d: %w", day.WorkspaceID, err))
			}
			return err != nil || !more
		})
	}
	return failures
}

func (c *Compactor) mergeOnce(ctx context.Context, encoder *columnar.Encoder, day workspaceDay, ended bool) (more bool, err error) {
	var blocks []models.ClickBlock
	query := c.db.Read(ctx).Select("id", "row_count", "settled").Where("workspace_id = ? AND day = ?", day.WorkspaceID, day.Day)
	if !ended {
		query = query.Where("settled = FALSE")
	}
	if err := query.Order("settled, last_at").Limit(mergedAtOnce).Find(&blocks).Error; err != nil {
		return false, err
	}
	chosen, settled := choose(blocks, ended)
	if len(chosen) == 0 {
		return false, nil
	}
	ids := make([]int64, len(chosen))
	for i, block := range chosen {
		ids[i] = block.ID
	}
	source, err := c.readSource(ctx, day.WorkspaceID, ids)
	// A block with a column that this version would drop is left for a newer node.
	if err != nil || slices.ContainsFunc(source.blocks, func(block columnar.Block) bool { return block.FromNewer }) {
		return false, err
	}
	return len(blocks) == mergedAtOnce || (settled && len(chosen) < len(blocks)), c.replace(ctx, encoder, source, settled)
}

// choose picks the blocks for one merge, from a day's unsettled ones in order of time and then its settled ones.
func choose(blocks []models.ClickBlock, ended bool) (chosen []models.ClickBlock, settled bool) {
	var rows int64
	unsettled := 0
	for i, block := range blocks {
		if !block.Settled {
			unsettled++
		}
		if rows += block.RowCount; rows <= columnar.MaxRows || i == 0 {
			chosen = blocks[:i+1]
		}
	}
	switch {
	case unsettled == 0:
		return nil, false
	case rows > columnar.MaxRows:
		return chosen[:min(len(chosen), unsettled)], true
	case ended: // Late clicks join what the day has, if it all fits.
		return blocks, len(blocks) < mergedAtOnce
	case unsettled < mergedFrom:
		return nil, false
	}
	// A larger block waits until the smaller ones add up to half of it, so a click is rewritten only a few times.
	slices.SortFunc(blocks, func(a, b models.ClickBlock) int { return cmp.Compare(a.RowCount, b.RowCount) })
	count := 2
	for rows = blocks[0].RowCount + blocks[1].RowCount; count < len(blocks) && blocks[count].RowCount <= max(2*rows, smallRows); count++ {
		rows += blocks[count].RowCount
	}
	return blocks[:count], false
}
