package folding

import (
	"maps"
	"slices"

	"gorm.io/gorm/clause"

	"terse/app/admin/dailycounts"
	"terse/app/clicks"
	"terse/models"
)

// The most names in each breakdown of a day, since visitors can send any referrer that they like.
// A workspace has room for more, so that one flooded link does not crowd out the others.
const (
	maxLinkNames      = 1000
	maxWorkspaceNames = 2000
)

// day is a models.ClickDay, decoded.
type day struct {
	series clicks.Series
	detail clicks.Detail
}

// storeDay adds one UTC day's visits to every table. However many clicks a link has, that is three rows.
func (f *Folder) storeDay(tx *models.Tx, number int64, visits []visit, workspaces map[int64]int64) error {
	dailycounts.Add(tx, dailycounts.Redirects, number, workspaces[visits[0].linkID], len(visits))
	byLink := groupBy(visits, func(v *visit) int64 { return v.linkID })
	repairedIn := map[int64]bool{}
	err := updateDays(tx, models.LinkDays, number, byLink, func(stored models.ClickDay) (day, error) {
		figures, err := decodeDay(stored)
		if err != nil {
			repairedIn[workspaces[stored.ID]] = true
			if figures, err = f.repairer.repairLinkDay(tx, workspaces[stored.ID], stored); err != nil {
				return figures, err
			}
		}
		figures.add(byLink[stored.ID], maxLinkNames)
		return figures, nil
	})
	if err != nil {
		return err
	}
	// From here on the visits come from byLink, where surplus names have been renamed.
	visits = visits[:0]
	var totals []models.ClickTotal
	for _, linkID := range slices.Sorted(maps.Keys(byLink)) {
		visits = append(visits, byLink[linkID]...)
		if counted := figuresOf(byLink[linkID]...).Clicks; counted > 0 {
			totals = append(totals, models.ClickTotal{LinkID: linkID, Clicks: counted})
		}
	}
	byWorkspace := groupBy(visits, func(v *visit) int64 { return workspaces[v.linkID] })
	err = updateDays(tx, models.WorkspaceDays, number, byWorkspace, func(stored models.ClickDay) (day, error) {
		figures, err := decodeDay(stored)
		if err != nil || repairedIn[stored.ID] {
			return f.repairer.rebuildWorkspaceDay(tx, stored) // The links' days have these visits already.
		}
		figures.detail.Trim(maxWorkspaceNames)
		figures.add(byWorkspace[stored.ID], maxWorkspaceNames)
		return figures, nil
	})
	if err != nil {
		return err
	}
	counted := slices.DeleteFunc(visits, func(v visit) bool { return v.bot })
	for quarter, counted := range groupBy(counted, func(v *visit) int64 { return clicks.QuarterOf(v.at) }) {
		if err := f.updateQuarters(tx, quarter, counted, workspaces); err != nil {
			return err
		}
	}
	return tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "link_id"}},
		DoUpdates: clause.Assignments(map[string]any{"clicks": clause.Expr{SQL: "click_totals.clicks + excluded.clicks"}}),
	}).CreateInBatches(totals, rowsPerStatement).Error
}

// dayUpdate returns what should replace a stored row.
type dayUpdate func(stored models.ClickDay) (day, error)

func updateDays(tx *models.Tx, table models.DayTable, number int64, visits map[int64][]visit, update dayUpdate) error {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(visits)), rowsPerStatement) {
		rows, err := findDays(tx, table, number, ids...)
		if err != nil {
			return err
		}
		for i, stored := range rows {
			figures, err := update(stored)
			if err != nil {
				return err
			}
			rows[i] = figures.row(stored.ID, number)
		}
		if err := saveDays(tx, table, rows...); err != nil {
			return err
		}
	}
	return nil
}

// findDays returns a row for each id, which is empty if none is stored.
func findDays(tx *models.Tx, table models.DayTable, number int64, ids ...int64) ([]models.ClickDay, error) {
	var found []models.ClickDay
	err := tx.Table(string(table)).Where("day = ? AND id IN ?", number, ids).Find(&found).Error
	rows := make([]models.ClickDay, len(ids))
	for i, id := range ids {
		rows[i] = models.ClickDay{ID: id, Day: number}
	}
	for _, row := range found {
		rows[slices.Index(ids, row.ID)] = row
	}
	return rows, err
}

func decodeDay(row models.ClickDay) (figures day, err error) {
	if figures.series, err = clicks.DecodeSeries(row.Series); err != nil {
		return figures, err
	}
	err = figures.detail.AddEncoded(row.Detail)
	return figures, err
}

func saveDays(tx *models.Tx, table models.DayTable, rows ...models.ClickDay) error {
	return tx.Table(string(table)).Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "id"}, {Name: "day"}},
		DoUpdates: append(clause.AssignmentColumns([]string{"series", "detail"}),
			clause.Assignment{Column: clause.Column{Name: "revision"}, Value: clause.Expr{SQL: string(table) + ".revision + 1"}}),
	}).Create(rows).Error
}

// row leaves the detail out if there is none, so that a day whose detail was erased stays so.
func (d *day) row(id, number int64) models.ClickDay {
	row := models.ClickDay{ID: id, Day: number, Series: d.series.Encode(), Revision: 1}
	if len(d.detail.Links) > 0 {
		row.Detail = d.detail.Encode()
	}
	return row
}

func (d *day) add(visits []visit, mostNames int) {
	for i := range visits {
		v := &visits[i]
		d.series.Add(clicks.QuarterOf(v.at)%clicks.QuartersPerDay, figuresOf(*v))
		if v.bot {
			continue
		}
		d.detail.Remember(clicks.Click{LinkID: v.linkID, At: v.at, Profile: *v.profile})
		v.profile = d.detail.Fit(v.profile, mostNames)
		d.detail.Add(v.linkID, v.profile, 1)
	}
}

func figuresOf(visits ...visit) (figures clicks.Figures) {
	for i := range visits {
		if visits[i].bot {
			figures.Bots++
		} else {
			figures.Clicks++
		}
		if visits[i].first {
			figures.Visitors++
		}
	}
	return figures
}
