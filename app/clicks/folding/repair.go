package folding

import (
	"log/slog"
	"slices"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/models"
)

// Repairer sets damaged figures aside and rebuilds them: a link's day from its quarters, and a workspace's day from its links'.
// Whoever meets damage goes through it, so that one row stops nobody.
type Repairer struct {
	db  *models.DB
	log *slog.Logger
}

// NewRepairer returns a repairer.
func NewRepairer(db *models.DB, log *slog.Logger) *Repairer {
	return &Repairer{db: db, log: log}
}

// SetAside keeps damaged values for the operator. The caller replaces them in the same transaction.
func (r *Repairer) SetAside(tx *models.Tx, values ...models.DamagedValue) error {
	tx.AfterCommit(func() {
		for _, value := range values {
			r.log.Error("a damaged value was set aside", "value", value.String())
		}
	})
	return tx.Insert(values)
}

// repairDay leaves every figure of a workspace's day readable.
func (r *Repairer) repairDay(tx *models.Tx, workspaceID, number int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
	}
	var quarters []models.LinkQuarter
	if err := quartersOfDay(tx, number).Where("workspace_id = ?", workspaceID).Find(&quarters).Error; err != nil {
		return err
	}
	for _, row := range quarters {
		if _, err := r.cellsOf(tx, nil, row); err != nil {
			return err
		}
	}
	stored, err := findDays(tx, models.WorkspaceDays, number, workspaceID)
	if err != nil {
		return err
	}
	rebuilt, err := r.rebuildWorkspaceDay(tx, stored[0])
	if err != nil {
		return err
	}
	return saveDays(tx, models.WorkspaceDays, rebuilt.row(workspaceID, number))
}

// rebuildWorkspaceDay adds up the links' days, and returns what should replace the stored row.
func (r *Repairer) rebuildWorkspaceDay(tx *models.Tx, stored models.ClickDay) (whole day, err error) {
	if err := r.SetAside(tx, damageInDay(models.WorkspaceDays, stored.ID, stored)...); err != nil {
		return whole, err
	}
	var visited []int64
	err = linkquery.InWorkspace(tx.DB, stored.ID).Joins("JOIN link_days d ON d.id = l.id AND d.day = ?", stored.Day).
		Pluck("l.id", &visited).Error
	if err != nil {
		return whole, err
	}
	for ids := range slices.Chunk(visited, rowsPerStatement) {
		rows, err := findDays(tx, models.LinkDays, stored.Day, ids...)
		if err != nil {
			return whole, err
		}
		for _, row := range rows {
			part, err := decodeDay(row)
			if err != nil {
				if part, err = r.repairLinkDay(tx, stored.ID, row); err != nil {
					return whole, err
				}
			}
			whole.series.Merge(part.series)
			whole.detail.Merge(part.detail)
		}
		whole.detail.Trim(maxWorkspaceNames)
	}
	return whole, nil
}

// repairLinkDay replaces whichever of a row's two values is damaged. The workspace's day must be rebuilt afterwards.
func (r *Repairer) repairLinkDay(tx *models.Tx, workspaceID int64, stored models.ClickDay) (figures day, err error) {
	if err := r.SetAside(tx, damageInDay(models.LinkDays, workspaceID, stored)...); err != nil {
		return figures, err
	}
	if figures.series, err = clicks.DecodeSeries(stored.Series); err != nil {
		if figures.series, err = r.rebuildSeries(tx, stored.ID, stored.Day); err != nil {
			return figures, err
		}
	}
	if figures.detail.AddEncoded(stored.Detail) != nil {
		sum, err := r.sumQuarters(tx, stored.ID, stored.Day)
		if err != nil {
			return figures, err
		}
		figures.detail = sum.detail
	}
	return figures, saveDays(tx, models.LinkDays, figures.row(stored.ID, stored.Day))
}

// rebuildSeries goes by the link's total for the clicks whose quarters are gone, and puts those at the start of the day.
func (r *Repairer) rebuildSeries(tx *models.Tx, linkID, number int64) (rebuilt clicks.Series, err error) {
	var total models.ClickTotal
	if err := tx.Where("link_id = ?", linkID).Find(&total).Error; err != nil {
		return nil, err
	}
	var days []models.ClickDay
	if err := tx.Table(string(models.LinkDays)).Select("day", "series").Where("id = ?", linkID).Find(&days).Error; err != nil {
		return nil, err
	}
	unplaced := total.Clicks
	for _, row := range days {
		series, err := clicks.DecodeSeries(row.Series)
		if err != nil {
			sum, err := r.sumQuarters(tx, linkID, row.Day)
			if err != nil {
				return nil, err
			}
			series = sum.series
		}
		if unplaced -= series.Total().Clicks; row.Day == number {
			rebuilt = series
		}
	}
	if unplaced > 0 {
		rebuilt.Add(0, clicks.Figures{Clicks: unplaced})
	}
	return rebuilt, nil
}

// sumQuarters adds up a link's day again. Quarters hold neither bots nor the latest clicks.
func (r *Repairer) sumQuarters(tx *models.Tx, linkID, number int64) (sum day, err error) {
	var rows []models.LinkQuarter
	if err := quartersOfDay(tx, number).Where("link_id = ?", linkID).Find(&rows).Error; err != nil {
		return sum, err
	}
	var cells []clicks.Cell
	for _, row := range rows {
		if cells, err = r.cellsOf(tx, cells, row); err != nil {
			return sum, err
		}
		for _, cell := range cells {
			sum.series.Add(row.Quarter%clicks.QuartersPerDay, clicks.Figures{Clicks: cell.Clicks, Visitors: cell.Visitors})
			sum.detail.Add(linkID, &cell.Profile, cell.Clicks)
		}
	}
	return sum, nil
}

// cellsOf decodes a quarter into a buffer. A damaged one is dropped, since nothing finer is kept to rebuild it from.
func (r *Repairer) cellsOf(tx *models.Tx, buffer []clicks.Cell, row models.LinkQuarter) ([]clicks.Cell, error) {
	if cells, err := clicks.DecodeCells(buffer[:0], row.Profiles); err == nil {
		return cells, nil
	}
	if err := r.SetAside(tx, damageInQuarter(row)...); err != nil {
		return nil, err
	}
	return buffer[:0], tx.Exec("DELETE FROM link_quarters WHERE link_id = ? AND quarter = ?", row.LinkID, row.Quarter).Error
}
