package folding

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// movedBytes bounds the memory of a move, since a quarter takes thirty times its bytes once it is decoded.
const movedBytes = 256 << 10

// MoveQuarters turns the quarters of an hour that Terse 1.0.0 kept into weighted rows of blocks. Each transaction deletes the
// quarters that it moves, so it can be interrupted, and nodes that start together share the work.
func (c *Compactor) MoveQuarters(ctx context.Context) error {
	var encoder columnar.Encoder
	progress := rate.Sometimes{Interval: 10 * time.Second}
	for {
		var next []models.UnmovedQuarter
		if err := c.db.Read(ctx).Omit("profiles").Order("workspace_id, quarter").Limit(1).Find(&next).Error; err != nil || len(next) == 0 {
			return err
		}
		progress.Do(func() { c.repairer.log.Info("moving clicks into blocks", "workspace", next[0].WorkspaceID) })
		if err := c.db.Write(ctx, func(tx *models.Tx) error { return c.moveSome(tx, &encoder, next[0].WorkspaceID) }); err != nil {
			return err
		}
	}
}

// moveSome moves the oldest of a workspace's quarters.
func (c *Compactor) moveSome(tx *models.Tx, encoder *columnar.Encoder, workspaceID int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
	}
	var quarters []models.UnmovedQuarter
	err := tx.Raw(`DELETE FROM unmoved_quarters WHERE (link_id, quarter) IN (SELECT link_id, quarter FROM (
		SELECT link_id, quarter, sum(size) OVER (ORDER BY quarter, link_id) - size AS earlier FROM (
			SELECT link_id, quarter, length(profiles) AS size FROM unmoved_quarters WHERE workspace_id = ? ORDER BY quarter LIMIT ?
		) oldest) summed WHERE earlier < ?) RETURNING *`, workspaceID, rowsAtOnce, movedBytes).Scan(&quarters).Error
	if err != nil {
		return err
	}
	slices.SortFunc(quarters, func(a, b models.UnmovedQuarter) int {
		return cmp.Or(cmp.Compare(a.LinkID, b.LinkID), cmp.Compare(a.Quarter, b.Quarter))
	})
	days := map[int64][]clicks.Click{}
	for _, row := range quarters {
		day := row.Quarter / clicks.QuartersPerDay
		moved, err := clicks.DecodeQuarter(row.LinkID, row.Quarter, row.Profiles)
		if err == nil {
			days[day] = append(days[day], moved...)
		} else if err := c.repairer.SetAside(tx, models.DamagedValue{
			Place: "link_quarters.profiles", WorkspaceID: workspaceID, LinkID: &row.LinkID, Day: &day, Content: row.Profiles,
		}); err != nil {
			return err
		}
	}
	for _, moved := range days {
		blocks, err := encodeByLink(encoder, workspaceID, moved, false,
			func(click *clicks.Click) int64 { return click.LinkID }, func(click *clicks.Click) *clicks.Click { return click })
		if err != nil {
			return err
		}
		if err := tx.Insert(blocks); err != nil {
			return err
		}
	}
	return nil
}
