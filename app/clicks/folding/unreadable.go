package folding

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/app/links/linkquery"
	"terse/models"
)

// These keep each query of a search for damage short, and each transaction that deletes blocks.
const (
	scannedAtOnce = 500
	blocksAtOnce  = 16
)

const blockPlace = "click_blocks.content"

// UnreadableLinkDay is clicks.Unreadable for a reader that knows only the link.
func UnreadableLinkDay(view *gorm.DB, row models.ClickDay) error {
	var link models.Link
	if err := linkquery.ByID(view, row.ID).Select("workspace_id").Take(&link).Error; err != nil {
		return err
	}
	return clicks.Unreadable{WorkspaceID: link.WorkspaceID, Day: row.Day}
}

// Snapshot is the method of that name of models.DB, or its Report.
type Snapshot func(ctx context.Context, queries func(*gorm.DB) error) error

// Read runs queries in a snapshot. Each time that they return a clicks.Unreadable, it repairs that and runs them again.
func (r *Repairer) Read(ctx context.Context, snapshot Snapshot, queries func(*gorm.DB) error) error {
	repaired := map[clicks.Unreadable]bool{}
	for {
		err := snapshot(ctx, queries)
		unreadable, met := errors.AsType[clicks.Unreadable](err)
		if !met || repaired[unreadable] {
			return err
		}
		if err := r.Repair(ctx, unreadable); err != nil {
			return err
		}
		repaired[unreadable] = true
	}
}

// Repair sets aside and rebuilds whatever is damaged in a day's sums, or sets a block aside.
func (r *Repairer) Repair(ctx context.Context, damage clicks.Unreadable) error {
	return r.db.Write(ctx, func(tx *models.Tx) error {
		if damage.BlockID != 0 {
			return r.setBlockAside(tx, damage.WorkspaceID, damage.BlockID)
		}
		return r.repairDay(tx, damage.WorkspaceID, damage.Day)
	})
}

// RepairAll repairs whatever FindDamage finds, and says how many values that was.
func (r *Repairer) RepairAll(ctx context.Context) (int, error) {
	found, err := FindDamage(ctx, r.db)
	days := map[clicks.Unreadable]bool{}
	for _, value := range found {
		days[clicks.Unreadable{WorkspaceID: value.WorkspaceID, Day: *value.Day, BlockID: value.BlockID}] = true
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
	for after, more := int64(0), true; more; {
		var stored []models.ClickBlock
		if err := db.Read(ctx).Where("id > ?", after).Order("id").Limit(blocksAtOnce).Find(&stored).Error; err != nil {
			return nil, err
		}
		for i := range stored {
			found, after = append(found, damageInBlock(&stored[i])...), stored[i].ID
		}
		more = len(stored) == blocksAtOnce
	}
	return found, nil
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

func damageInBlock(stored *models.ClickBlock) (damaged []models.DamagedValue) {
	if new(columnar.Block).Decode(stored, columnar.Everything()) != nil {
		damaged = append(damaged, models.DamagedValue{
			Place: blockPlace, WorkspaceID: stored.WorkspaceID, Day: &stored.Day, BlockID: stored.ID, Content: stored.Content,
		})
	}
	return damaged
}
