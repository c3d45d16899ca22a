package plans

import (
	"context"
	"time"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/models"
)

// detailHoldDays is how long click detail outlives a downgrade, for its owner to export it or to come back.
const detailHoldDays = 30

func holdEnd(downgrade time.Time) time.Time { return downgrade.AddDate(0, 0, detailHoldDays) }

// FirstDetailedDay is the oldest UTC day whose detail is kept, if that many days of it are.
func FirstDetailedDay(detailDays int, now time.Time) int64 {
	if detailDays == 0 {
		return clicks.DayOf(now) + 1
	}
	return clicks.DayOf(now) - int64(detailDays)
}

// holdDetail keeps the detail that some workspaces have, if the tier that they go to keeps less. The caller holds their owners' rows.
func holdDetail(tx *models.Tx, workspaces *gorm.DB, from, to models.Tier, now time.Time) error {
	if to.DetailDays >= from.DetailDays {
		return nil
	}
	return tx.Exec(`INSERT INTO detail_holds (workspace_id, first_day, ends_at) SELECT id, ?, ? FROM workspaces WHERE id IN (?)
		ON CONFLICT (workspace_id, first_day) DO UPDATE SET ends_at = excluded.ends_at`,
		FirstDetailedDay(from.DetailDays, now), holdEnd(now), workspaces).Error
}

// DetailDays is how far back a workspace's detail reaches: as its tier says, or further while it is held after a downgrade.
func (s *Service) DetailDays(ctx context.Context, workspaceID int64) (days int, held bool, err error) {
	tier, err := s.TierOf(ctx, workspaceID)
	if err != nil {
		return 0, false, err
	}
	now := s.db.Now()
	var oldest models.DetailHold
	found := s.db.Read(ctx).Where("workspace_id = ? AND ends_at > ?", workspaceID, now).Order("first_day").Limit(1).Find(&oldest)
	if heldDays := int(clicks.DayOf(now) - oldest.FirstDay); found.RowsAffected == 1 && heldDays > tier.DetailDays {
		return heldDays, true, nil
	}
	return tier.DetailDays, false, found.Error
}

func ownedWorkspaces(db *gorm.DB, userID int64) *gorm.DB {
	return db.Model(&models.Workspace{}).Select("id").Where("owner_id = ?", userID)
}
