package links

import (
	"context"
	"errors"
	"time"

	"terse/app/accounts"
	"terse/app/events"
	"terse/app/folding"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/models"
)

const (
	// KeptAfterExpiry is how long an expired link keeps its page and statistics, and can be revived.
	KeptAfterExpiry = 30 * 24 * time.Hour
	purgeBatch      = 100
)

// Delete removes a link with its statistics. Its names stay with the workspace, and answer 410.
func (s *Service) Delete(ctx context.Context, actor accounts.Actor, id int64) error {
	return s.DB.Write(ctx, func(tx *models.Tx) error {
		return s.change(tx, actor.WorkspaceID, id, func(link *models.Link, plan *plans.Plan) error { return tellAndRemove(tx, link, plan) })
	})
}

func tellAndRemove(tx *models.Tx, link *models.Link, plan *plans.Plan) error {
	if err := queueEvent(tx, events.LinkDeleted, link, plan); err != nil {
		return err
	}
	return remove(tx, link, plan)
}

func remove(tx *models.Tx, link *models.Link, plan *plans.Plan) error {
	if link.HoldsSlot {
		plan.ReturnSlot()
	}
	if err := slugs.Retire(tx, link.ID); err != nil {
		return err
	}
	if err := folding.EraseLink(tx, link); err != nil {
		return err
	}
	if err := tx.Where("anchor = ?", models.LinkAnchor(link.ID)).Delete(&models.Block{}).Error; err != nil {
		return err
	}
	return tx.Delete(link).Error
}

// PurgeExpired deletes the released links that expired long enough ago, in short transactions.
func (s *Service) PurgeExpired(ctx context.Context) error {
	cutoff := s.DB.Now().Add(-KeptAfterExpiry)
	for {
		var due []models.Link
		err := s.DB.Read(ctx).Select("id", "workspace_id").Where("holds_slot = FALSE AND expires_at <= ?", cutoff).Limit(purgeBatch).Find(&due).Error
		if err != nil || len(due) == 0 {
			return err
		}
		byWorkspace := map[int64][]int64{}
		for _, link := range due {
			byWorkspace[link.WorkspaceID] = append(byWorkspace[link.WorkspaceID], link.ID)
		}
		for workspaceID, ids := range byWorkspace {
			if err := s.DB.Write(ctx, func(tx *models.Tx) error { return s.purge(tx, workspaceID, ids, cutoff) }); err != nil {
				return err
			}
		}
	}
}

func (s *Service) purge(tx *models.Tx, workspaceID int64, ids []int64, cutoff time.Time) error {
	for _, id := range ids {
		err := s.change(tx, workspaceID, id, func(link *models.Link, plan *plans.Plan) error {
			if !link.Expired(cutoff) { // Its owner has just revived it.
				return nil
			}
			return tellAndRemove(tx, link, plan)
		})
		if err != nil && !errors.Is(err, errNotFound) {
			return err
		}
	}
	return nil
}
