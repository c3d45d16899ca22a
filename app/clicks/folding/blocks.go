package folding

import (
	"slices"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// insertBlocks stores a workspace's visits of one day, which are in order of link and time.
func (f *Folder) insertBlocks(tx *models.Tx, workspaceID int64, visits []visit) error {
	for visits := range slices.Chunk(visits, columnar.MaxRows) {
		block, err := f.encoder.Encode(workspaceID, len(visits), func(yield func(*clicks.Click) bool) {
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
		})
		if err != nil {
			return err
		}
		if err := tx.Create(&block).Error; err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) click() clicks.Click {
	return clicks.Click{
		LinkID: v.linkID, At: time.UnixMilli(v.at), Profile: *v.profile, Visitor: v.visitor, Nonce: v.nonce, Weight: clicks.Figures{Clicks: 1},
	}
}
