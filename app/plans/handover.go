package plans

import (
	"github.com/dustin/go-humanize/english"

	"terse/app/changes"
	"terse/app/fault"
	"terse/models"
)

// Hand gives a workspace to another user, whose quota must have room for its live links. They take
// the new owner's lifetime, as after a change of tier. The caller holds the workspace's row.
func (s *Service) Hand(tx *models.Tx, workspace models.Workspace, heirID int64) error {
	locked := map[int64]*Plan{}
	for _, userID := range []int64{min(workspace.OwnerID, heirID), max(workspace.OwnerID, heirID)} {
		plan, err := lock(tx, userID)
		if err != nil {
			return err
		}
		// Expired links give up their slots first, so that only live ones are weighed and moved.
		if err := plan.release(tx, ownedBy(tx.DB, userID), s.db.Now()); err != nil {
			return err
		}
		locked[userID] = plan
	}
	from, to := locked[workspace.OwnerID], locked[heirID]

	var moving int64
	if err := tx.Model(&models.Link{}).Where("workspace_id = ? AND holds_slot = TRUE", workspace.ID).Count(&moving).Error; err != nil {
		return err
	}
	if room := max(to.Limit-to.Used, 0); int(moving) > room {
		return fault.New(fault.QuotaExceeded, "This workspace has %s, and the new owner's quota has room for %d. Delete some, or ask them to upgrade.",
			english.Plural(int(moving), "live link", ""), room)
	}
	from.Used -= int(moving)
	to.Used += int(moving)

	// Cached answers name their owner, so the former owner's are the ones to drop.
	s.feed.Publish(tx, changes.Owner(from.OwnerID))
	err := tx.Model(&models.Workspace{}).Where("id = ?", workspace.ID).Update("owner_id", heirID).Error
	if err != nil || from.Tier.LifetimeDays == to.Tier.LifetimeDays {
		return err
	}
	return s.applyLifetime(tx.Model(&models.Link{}).Where("workspace_id = ?", workspace.ID), to.Tier)
}
