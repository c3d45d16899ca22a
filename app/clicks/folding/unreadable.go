package folding

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/models"
)

// scannedAtOnce keeps each query of a search for damage short.
const scannedAtOnce = 500

// UnreadableDay is the error of a reader that has met a damaged figure.
type UnreadableDay struct{ WorkspaceID, Day int64 }

func (u UnreadableDay) Error() string {
	return fmt.Sprintf("the statistics of workspace %d are damaged on day %d", u.WorkspaceID, u.Day)
}

// UnreadableLinkDay is UnreadableDay for a reader that knows only the link.
func UnreadableLinkDay(view *gorm.DB, row models.ClickDay) error {
	var link models.Link
	if err := linkquery.ByID(view, row.ID).Select("workspace_id").Take(&link).Error; err != nil {
		return err
	}
	return UnreadableDay{WorkspaceID: link.WorkspaceID, Day: row.Day}
}

// Snapshot is the method of that name of models.DB, or its Report.
type Snapshot func(ctx context.Context, queries func(*gorm.DB) error) error

// Read runs queries in a snapshot. Each time that they return an UnreadableDay, it repairs that day and runs them again.
func (r *Repairer) Read(ctx context.Context, snapshot Snapshot, queries func(*gorm.DB) error) error {
	repaired := map[UnreadableDay]bool{}
	for {
		err := snapshot(ctx, queries)
		unreadable, met := errors.AsType[UnreadableDay](err)
		if !met || repaired[unreadable] {
			return err
		}
		if err := r.Repair(ctx, unreadable); err != nil {
			return err
		}
		repaired[unreadable] = true
	}
}

// Repair sets aside and rebuilds whatever is damaged in a day.
func (r *Repairer) Repair(ctx context.Context, day UnreadableDay) error {
	return r.db.Write(ctx, func(tx *models.Tx) error { return r.repairDay(tx, day.WorkspaceID, day.Day) })
}

// RepairAll repairs whatever FindDamage finds, and says how many values that was.
func (r *Repairer) RepairAll(ctx context.Context) (int, error) {
	found, err := FindDamage(ctx, r.db)
	days := map[UnreadableDay]bool{}
	for _, value := range found {
		days[UnreadableDay{WorkspaceID: value.WorkspaceID, Day: *value.Day}] = true
	}
	for day := range days {
		err = errors.Join(err, r.Repair(ctx, day))
	}
	return len(found), err
}

// Forget deletes what was set aside, and says how many values that was.
func (r *Repairer) Forget(ctx context.Context) (count int64, err error) {
	err = r.db.Write(ctx, func(tx *models.Tx) error {
		deleted := tx.Exec("DELETE FROM damaged_values")
		count = deleted.RowsAffected
		return deleted.Error
	})
	return count, err
}

// FindDamage reads every stored figure, and returns those that are damaged. It changes nothing.
func FindDamage(ctx context.Context, db *models.DB) (found []models.DamagedValue, err error) {
	type ownedDay struct {
		models.ClickDay
		WorkspaceID int64
	}
	for _, kind := range []struct {
		table models.DayTable
		query string
	}{
		{models.LinkDays, "SELECT d.*, l.workspace_id FROM link_days d JOIN " + linkquery.Table + " ON l.id = d.id"},
		{models.WorkspaceDays, "SELECT d.*, d.id AS workspace_id FROM workspace_days d"},
	} {
		err := scan(ctx, db, kind.query, "d.id, d.day", func(row ownedDay) (int64, int64) {
			found = append(found, damageInDay(kind.table, row.WorkspaceID, row.ClickDay)...)
			return row.ID, row.Day
		})
		if err != nil {
			return nil, err
		}
	}
	err = scan(ctx, db, "SELECT * FROM link_quarters", "link_id, quarter", func(row models.LinkQuarter) (int64, int64) {
		found = append(found, damageInQuarter(row)...)
		return row.LinkID, row.Quarter
	})
	return found, err
}

// scan pages through a query by a key of two columns, which visit returns.
func scan[Row any](ctx context.Context, db *models.DB, query, key string, visit func(Row) (int64, int64)) error {
	var first, second int64
	for {
		var rows []Row
		err := db.Read(ctx).Raw(query+" WHERE ("+key+") > (?, ?) ORDER BY "+key+" LIMIT ?", first, second, scannedAtOnce).Scan(&rows).Error
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			first, second = visit(row)
		}
	}
}

func damageInDay(table models.DayTable, workspaceID int64, row models.ClickDay) (damaged []models.DamagedValue) {
	add := func(column string, content []byte) {
		value := models.DamagedValue{Place: string(table) + "." + column, WorkspaceID: workspaceID, Day: &row.Day, Content: content}
		if table == models.LinkDays {
			value.LinkID = &row.ID
		}
		damaged = append(damaged, value)
	}
	if _, err := clicks.DecodeSeries(row.Series); err != nil {
		add("series", row.Series)
	}
	if new(clicks.Detail).AddEncoded(row.Detail) != nil {
		add("detail", row.Detail)
	}
	return damaged
}

func damageInQuarter(row models.LinkQuarter) (damaged []models.DamagedValue) {
	if _, err := clicks.DecodeCells(nil, row.Profiles); err != nil {
		damaged = append(damaged, models.DamagedValue{
			Place: "link_quarters.profiles", WorkspaceID: row.WorkspaceID, LinkID: &row.LinkID,
			Day: new(row.Quarter / clicks.QuartersPerDay), Content: row.Profiles,
		})
	}
	return damaged
}
