package plans

import (
	"github.com/dustin/go-humanize/english"

	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// Hand gives a workspace to another user, whose quota must have room for its live links. They take
// the new owner's lifetime, as after a change of tier. The caller holds the workspace's row.
func (s *Service) Hand(tx *models.Tx, workspace models.Workspace, heirID int64) (change Change, err error) {
	locked := map[int64]*Plan{}
	for _, userID := range []int64{min(workspace.OwnerID, heirID), max(workspace.OwnerID, heirID)} {
		plan, err := lock(tx, userID)
		if err != nil {
			return change, err
		}
		// Expired links give up their slots first, so that only live ones are weighed and moved.
		if err := plan.release(tx, linkquery.OwnedBy(tx.DB, userID), s.db.Now()); err != nil {
			return change, err
		}
		locked[userID] = plan
	}
	from, to := locked[workspace.OwnerID], locked[heirID]

	var moving int64
	if err := linkquery.InWorkspace(tx.DB, workspace.ID).Where("holds_slot = TRUE").Count(&moving).Error; err != nil {
		return change, err
	}
	if room := max(to.Limit-to.Used, 0); int(moving) > room {
		return change, fault.New(fault.QuotaExceeded,
			"This workspace has %s, and the new owner's quota has room for %d. Delete some, or wait until they have more room.",
			english.Plural(int(moving), "live link", ""), room)
	}
	from.Used -= int(moving)
	to.Used += int(moving)

	// Cached answers name their owner, so the former owner's are the ones to drop.
	s.feed.Publish(tx, invalidation.Owner(from.OwnerID))
	if err := tx.Model(&models.Workspace{}).Where("id = ?", workspace.ID).Update("owner_id", heirID).Error; err != nil {
		return change, err
	}
	change = Change{OwnerID: heirID, From: from.Tier, To: to.Tier, At: s.db.Now(), WorkspaceID: workspace.ID}
	err = holdDetail(tx, change.workspaces(tx.DB), from.Tier, to.Tier, change.At)
	if err != nil || from.Tier.LifetimeDays == to.Tier.LifetimeDays {
		return change, err
	}
	return change, s.applyLifetime(tx, linkquery.InWorkspace(tx.DB, workspace.ID), to.Tier)
}
