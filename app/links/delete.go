package links

import (
	"context"
	"errors"
	"slices"
	"time"

	"terse/app/access"
	"terse/app/clicks/folding"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/app/webhooks/events"
	"terse/models"
)

const (
	// KeptAfterExpiry is how long an expired link keeps its page and statistics, and can be revived.
	KeptAfterExpiry = 30 * 24 * time.Hour
	purgeBatch      = 100
)

// Delete removes a link with its statistics. Its names stay with the workspace, and answer 410.
func (s *Service) Delete(ctx context.Context, actor access.Actor, id int64) error {
	deleted, err := s.DeleteMany(ctx, actor, []int64{id})
	if err == nil && len(deleted) == 0 {
		return errNotFound
	}
	return err
}

// DeleteMany passes over the links that are gone already. It returns those that it deleted, even with an error.
func (s *Service) DeleteMany(ctx context.Context, actor access.Actor, ids []int64) (deleted []int64, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return deleted, err
	}
	return s.deleteInTurns(ctx, actor.WorkspaceID, ids, func(*models.Link) bool { return true })
}

// ClearClicks erases a link's visits, and says how many they were. Its conversions stay, and so does what it has used of a click limit.
func (s *Service) ClearClicks(ctx context.Context, actor access.Actor, id int64) (visits int64, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return 0, err
	}
	if _, err := s.Get(ctx, actor, id); err != nil {
		return 0, err
	}
	return s.repairer.ClearLink(ctx, actor.WorkspaceID, id)
}

func (s *Service) deleteInTurns(ctx context.Context, workspaceID int64, ids []int64, due func(*models.Link) bool) ([]int64, error) {
	var deleted []int64
	for len(ids) > 0 {
		var removed []int64
		err := s.db.Write(ctx, func(tx *models.Tx) (err error) {
			removed, ids, err = s.removeSome(tx, workspaceID, ids, func(link *models.Link, plan *plans.Plan) (bool, error) {
				if !due(link) {
					return false, nil
				}
				return true, queueEvent(tx, events.LinkDeleted, link, plan)
			})
			return err
		})
		if err != nil {
			return deleted, err
		}
		deleted = append(deleted, removed...)
	}
	return deleted, nil
}

// farewell is called before a link is removed, and may keep it.
type farewell func(*models.Link, *plans.Plan) (remove bool, err error)

// removeSome removes as many of the links as suit one short transaction. Their statistics go together,
// so that each of the workspace's days is rewritten once.
func (s *Service) removeSome(tx *models.Tx, workspaceID int64, ids []int64, before farewell) (removed, rest []int64, err error) {
	count, err := folding.ErasableAtOnce(tx, ids)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range ids[:count] {
		if slices.Contains(removed, id) {
			continue
		}
		err := s.change(tx, workspaceID, id, func(link *models.Link, plan *plans.Plan) error {
			if remove, err := before(link, plan); err != nil || !remove {
				return err
			}
			removed = append(removed, id)
			return retire(tx, link, plan)
		})
		if err != nil && !errors.Is(err, errNotFound) {
			return nil, nil, err
		}
	}
	if len(removed) == 0 {
		return nil, ids[count:], nil
	}
	if err := s.repairer.EraseLinks(tx, workspaceID, removed); err != nil {
		return nil, nil, err
	}
	return removed, ids[count:], tx.Where("id IN ?", removed).Delete(&models.Link{}).Error
}

// retire takes from a link all but its statistics and its row.
func retire(tx *models.Tx, link *models.Link, plan *plans.Plan) error {
	if link.HoldsSlot {
		plan.ReturnSlot()
	}
	if err := slugs.Retire(tx, link.ID); err != nil {
		return err
	}
	return tx.Where("anchor = ?", models.LinkAnchor(link.ID)).Delete(&models.Block{}).Error
}

// PurgeExpired deletes the released links that expired long enough ago, in short transactions.
func (s *Service) PurgeExpired(ctx context.Context) error {
	cutoff := s.db.Now().Add(-KeptAfterExpiry)
	for {
		var due []models.Link
		err := linkquery.All(s.db.Read(ctx)).Select("id", "workspace_id").Where("holds_slot = FALSE").Where(linkquery.Expired(cutoff)).
			Limit(purgeBatch).Find(&due).Error
		if err != nil || len(due) == 0 {
			return err
		}
		byWorkspace := map[int64][]int64{}
		for _, link := range due {
			byWorkspace[link.WorkspaceID] = append(byWorkspace[link.WorkspaceID], link.ID)
		}
		for workspaceID, ids := range byWorkspace {
			// Its owner may have just revived a link.
			if _, err := s.deleteInTurns(ctx, workspaceID, ids, func(link *models.Link) bool { return link.Expired(cutoff) }); err != nil {
				return err
			}
		}
	}
}
