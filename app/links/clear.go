package links

import (
	"time"

	"terse/app/plans"
	"terse/models"
)

// clearingTurn ends a transaction early, since one link can have years of statistics.
const clearingTurn = 50 * time.Millisecond

// ClearSome deletes as many of a workspace's links as suit one short transaction, and reports
// whether it had none. In that case none can be made until the commit.
func (s *Service) ClearSome(tx *models.Tx, workspaceID int64) (empty bool, err error) {
	if _, err := plans.Lock(tx, workspaceID); err != nil {
		return false, err
	}
	var ids []int64
	if err := tx.Model(&models.Link{}).Where("workspace_id = ?", workspaceID).Order("id").Limit(purgeBatch).Pluck("id", &ids).Error; err != nil {
		return false, err
	}
	began := time.Now()
	for _, id := range ids {
		err := s.change(tx, workspaceID, id, func(link *models.Link, plan *plans.Plan) error { return remove(tx, link, plan) })
		if err != nil || time.Since(began) > clearingTurn {
			return false, err
		}
	}
	return len(ids) == 0, nil
}
