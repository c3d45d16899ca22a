package folding

import (
	"maps"
	"slices"

	"gorm.io/gorm/clause"

	"terse/app/rollup"
	"terse/app/tally"
	"terse/models"
)

const (
	// maxReferrers bounds a link's day, since visitors can send any referrer that they like.
	maxReferrers = 1000
	// Other stands for the names that a breakdown has no room for.
	Other = "Other"
)

// day is a models.ClickDay, decoded.
type day struct {
	series rollup.Series
	detail rollup.Detail
}

// storeDay adds one UTC day's visits to every table. However many clicks a link has, that is three rows.
func storeDay(tx *models.Tx, number int64, visits []visit, workspaces map[int64]int64) error {
	tally.Add(tx, tally.Redirects, number, workspaces[visits[0].linkID], len(visits))
	byLink := groupBy(visits, func(v *visit) int64 { return v.linkID })
	err := updateDays(tx, models.LinkDays, number, byLink)
	if err != nil {
		return err
	}
	// From here on the visits come from byLink, where surplus referrers have been renamed.
	visits = visits[:0]
	var totals []models.ClickTotal
	for _, linkID := range slices.Sorted(maps.Keys(byLink)) {
		visits = append(visits, byLink[linkID]...)
		if clicks := figuresOf(byLink[linkID]...).Clicks; clicks > 0 {
			totals = append(totals, models.ClickTotal{LinkID: linkID, Clicks: clicks})
		}
	}
	byWorkspace := groupBy(visits, func(v *visit) int64 { return workspaces[v.linkID] })
	if err := updateDays(tx, models.WorkspaceDays, number, byWorkspace); err != nil {
		return err
	}
	clicks := slices.DeleteFunc(visits, func(v visit) bool { return v.bot })
	for quarter, clicks := range groupBy(clicks, func(v *visit) int64 { return rollup.QuarterOf(v.at) }) {
		if err := updateQuarters(tx, quarter, clicks, workspaces); err != nil {
			return err
		}
	}
	return tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "link_id"}},
		DoUpdates: clause.Assignments(map[string]any{"clicks": clause.Expr{SQL: "click_totals.clicks + excluded.clicks"}}),
	}).CreateInBatches(totals, rowsPerStatement).Error
}

func updateDays(tx *models.Tx, table models.DayTable, number int64, visits map[int64][]visit) error {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(visits)), rowsPerStatement) {
		var found []models.ClickDay
		if err := tx.Table(string(table)).Where("day = ? AND id IN ?", number, ids).Find(&found).Error; err != nil {
			return err
		}
		stored := make(map[int64]models.ClickDay, len(found))
		for _, row := range found {
			stored[row.ID] = row
		}
		rows := make([]models.ClickDay, len(ids))
		for i, id := range ids {
			figures, err := decodeDay(stored[id])
			if err != nil {
				return err
			}
			figures.add(visits[id], table == models.LinkDays)
			rows[i] = models.ClickDay{ID: id, Day: number, Series: figures.series.Encode(), Detail: figures.detail.Encode()}
		}
		if err := saveDays(tx, table, rows...); err != nil {
			return err
		}
	}
	return nil
}

func decodeDay(row models.ClickDay) (figures day, err error) {
	if figures.series, err = rollup.DecodeSeries(row.Series); err != nil {
		return figures, err
	}
	err = figures.detail.AddEncoded(row.Detail)
	return figures, err
}

func saveDays(tx *models.Tx, table models.DayTable, rows ...models.ClickDay) error {
	return tx.Table(string(table)).Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "id"}, {Name: "day"}},
		DoUpdates: clause.AssignmentColumns([]string{"series", "detail"}),
	}).Create(rows).Error
}

func (d *day) add(visits []visit, boundReferrers bool) {
	referrers := d.detail.Tallies[rollup.Referrer]
	for i := range visits {
		v := &visits[i]
		d.series.Add(rollup.QuarterOf(v.at)%rollup.QuartersPerDay, figuresOf(*v))
		if v.bot {
			continue
		}
		if boundReferrers && len(referrers) >= maxReferrers && referrers[v.profile[rollup.Referrer]] == 0 {
			v.profile = new(*v.profile)
			v.profile[rollup.Referrer] = Other
		}
		d.detail.Add(v.linkID, v.profile, 1)
		d.detail.Remember(rollup.Click{LinkID: v.linkID, At: v.at, Profile: *v.profile})
	}
}

func figuresOf(visits ...visit) (figures rollup.Figures) {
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
