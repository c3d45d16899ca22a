package folding

import (
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/clicks"
	"terse/models"
)

func (f *Folder) updateQuarters(tx *models.Tx, quarter int64, visits []visit, workspaces map[int64]int64) error {
	byLink := groupBy(visits, func(v *visit) int64 { return v.linkID })
	var cells []clicks.Cell
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(byLink)), rowsPerStatement) {
		var found []models.LinkQuarter
		err := tx.Where("quarter = ? AND link_id IN ?", quarter, ids).Find(&found).Error
		if err != nil {
			return err
		}
		stored := make(map[int64]models.LinkQuarter, len(found))
		for _, row := range found {
			stored[row.LinkID] = row
		}
		rows := make([]models.LinkQuarter, len(ids))
		for i, id := range ids {
			if cells, err = f.repairer.cellsOf(tx, cells, stored[id]); err != nil {
				return err
			}
			cells = addToCells(cells, byLink[id])
			rows[i] = models.LinkQuarter{LinkID: id, Quarter: quarter, WorkspaceID: workspaces[id], Profiles: clicks.EncodeCells(cells)}
		}
		err = tx.Clauses(clause.OnConflict{
			Columns:   []clause.Column{{Name: "link_id"}, {Name: "quarter"}},
			DoUpdates: clause.AssignmentColumns([]string{"profiles"}),
		}).Create(rows).Error
		if err != nil {
			return err
		}
	}
	return nil
}

func quartersOfDay(tx *models.Tx, number int64) *gorm.DB {
	return tx.Where("quarter >= ? AND quarter < ?", number*clicks.QuartersPerDay, (number+1)*clicks.QuartersPerDay)
}

func addToCells(cells []clicks.Cell, visits []visit) []clicks.Cell {
	places := make(map[clicks.Profile]int, len(cells))
	for i := range cells {
		places[cells[i].Profile] = i
	}
	for _, click := range visits {
		place, known := places[*click.profile]
		if !known {
			place = len(cells)
			places[*click.profile], cells = place, append(cells, clicks.Cell{Profile: *click.profile})
		}
		cells[place].Clicks++
		cells[place].Visitors += figuresOf(click).Visitors
	}
	return cells
}
