package folding

import (
	"iter"
	"slices"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// insertBlocks stores one day's visits, which are in order of link and time, as a block for each workspace.
func (f *Folder) insertBlocks(tx *models.Tx, visits []visit, workspaces map[int64]int64) error {
	var blocks []models.ClickBlock
	for workspaceID, visits := range byWorkspace(visits, workspaces) {
		for visits := range slices.Chunk(visits, columnar.MaxRows) {
			block, err := f.encoder.Encode(workspaceID, len(visits), rowsOf(visits))
			if err != nil {
				return err
			}
			// A flood's blocks need no merging. A large one that spans hours is still to be cut by link.
			block.Settled = block.RowCount >= columnar.MaxRows/2 && block.LastAt-block.FirstAt < 2*clicks.MillisPerQuarter
			if blocks = append(blocks, block); len(blocks) == rowsAtOnce {
				if err := tx.Insert(blocks); err != nil {
					return err
				}
				blocks = nil
			}
		}
	}
	return tx.Insert(blocks)
}

// rowsOf gives each click a row, and a link's bots one for each quarter of an hour.
func rowsOf(visits []visit) iter.Seq[*clicks.Click] {
	return func(yield func(*clicks.Click) bool) {
		var click clicks.Click
		for quarter := range runs(visits, func(v *visit) int64 { return v.linkID*clicks.QuartersPerDay + v.quarter() }) {
			var bots int64
			for i := range quarter {
				if quarter[i].profile == nil {
					bots++
				} else if click = quarter[i].click(); !yield(&click) {
					return
				}
			}
			start := time.UnixMilli(quarter[0].at).Truncate(clicks.Quarter)
			if click = (clicks.Click{LinkID: quarter[0].linkID, At: start, Weight: clicks.Figures{Bots: bots}}); bots > 0 && !yield(&click) {
				return
			}
		}
	}
}

func (v *visit) click() clicks.Click {
	return clicks.Click{
		LinkID: v.linkID, At: time.UnixMilli(v.at), Profile: *v.profile, Visitor: v.visitor, Nonce: v.nonce, Weight: clicks.Figures{Clicks: 1},
	}
}
