package folding

import (
	"errors"
	"log/slog"
	"slices"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/app/links/linkquery"
	"terse/models"
)

// Repairer sets damaged figures aside and rebuilds them: a link's day from its blocks, and a workspace's day from its links'.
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

// repairDay leaves every sum of a workspace's day readable.
func (r *Repairer) repairDay(tx *models.Tx, workspaceID, number int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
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
		Order("l.id").Pluck("l.id", &visited).Error
	if err != nil {
		return whole, err
	}
	for ids := range slices.Chunk(visited, rowsAtOnce) {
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
		if figures.series, err = r.rebuildSeries(tx, workspaceID, stored.ID, stored.Day); err != nil {
			return figures, err
		}
	}
	if figures.detail.AddEncoded(stored.Detail) != nil {
		sum, err := r.sumBlocks(tx, workspaceID, stored.ID, stored.Day)
		if err != nil {
			return figures, err
		}
		figures.detail = sum.detail
	}
	return figures, saveDays(tx, models.LinkDays, figures.row(stored.ID, stored.Day))
}

// rebuildSeries goes by the link's total for the clicks whose blocks are gone, and puts those at the start of the day.
func (r *Repairer) rebuildSeries(tx *models.Tx, workspaceID, linkID, number int64) (rebuilt clicks.Series, err error) {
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
			sum, err := r.sumBlocks(tx, workspaceID, linkID, row.Day)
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
		rebuilt.Add(clicks.Slot{Figures: clicks.Figures{Clicks: unplaced}})
	}
	return rebuilt, nil
}

// sumBlocks adds up a link's day again.
func (r *Repairer) sumBlocks(tx *models.Tx, workspaceID, linkID, number int64) (sum day, err error) {
	first, last := map[int32]int64{}, map[int32]int64{}
	err = r.eachClick(tx, workspaceID, linkID, columnar.Days(number, number), func(click *clicks.Click) {
		quarter := clicks.QuarterOf(click.At) % clicks.QuartersPerDay
		sum.series.Add(clicks.Slot{Quarter: quarter, Figures: click.Weight, Leavers: click.Weight.Visitors})
		if click.Weight.Clicks > 0 {
			sum.detail.Add(linkID, sum.detail.Fit(&click.Profile, maxLinkNames), click.Weight.Clicks)
		}
		if earliest, seen := first[click.Visitor]; click.Visitor != 0 {
			if !seen || quarter < earliest {
				first[click.Visitor] = quarter
			}
			last[click.Visitor] = max(last[click.Visitor], quarter)
		}
	})
	for visitor := range first {
		sum.series.Add(clicks.Slot{Quarter: first[visitor], Figures: clicks.Figures{Visitors: 1}})
		sum.series.Add(clicks.Slot{Quarter: last[visitor], Leavers: 1})
	}
	return sum, err
}

// eachClick visits a link's clicks in a span. It sets aside the blocks that it cannot read.
func (r *Repairer) eachClick(tx *models.Tx, workspaceID, linkID int64, span columnar.Span, visit func(*clicks.Click)) error {
	var ids []int64
	if err := columnar.Covering(tx.DB, workspaceID, span, []int64{linkID}).Pluck("id", &ids).Error; err != nil {
		return err
	}
	var block columnar.Block
	for _, id := range ids {
		err := block.Each(columnar.ByIDs(tx.DB, id), columnar.Everything(), func() {
			for row, at := range block.Times {
				if span.Holds(at) && block.Links.At(row) == linkID {
					visit(new(block.Click(row)))
				}
			}
		})
		if _, damaged := errors.AsType[clicks.Unreadable](err); damaged {
			err = r.setBlockAside(tx, workspaceID, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setBlockAside drops a damaged block, since nothing finer is kept to rebuild it from.
func (r *Repairer) setBlockAside(tx *models.Tx, workspaceID, id int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
	}
	var stored models.ClickBlock
	if err := tx.Where("id = ?", id).Find(&stored).Error; err != nil || stored.ID == 0 {
		return err
	}
	damaged := damageInBlock(&stored) // The reader may have met a replica's damage.
	if len(damaged) == 0 {
		return nil
	}
	if err := r.SetAside(tx, damaged...); err != nil {
		return err
	}
	return tx.Delete(&stored).Error
}
