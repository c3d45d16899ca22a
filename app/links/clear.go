package links

import (
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/models"
)

// ClearSome deletes as many of a workspace's links as suit one short transaction, and reports
// whether it had none. In that case none can be made until the commit.
func (s *Service) ClearSome(tx *models.Tx, workspaceID int64) (empty bool, err error) {
	if _, err := plans.Lock(tx, workspaceID); err != nil {
		return false, err
	}
	var ids []int64
	if err := linkquery.InWorkspace(tx.DB, workspaceID).Order("id").Limit(purgeBatch).Pluck("id", &ids).Error; err != nil {
		return false, err
	}
	if len(ids) == 0 {
		return true, nil
	}
	_, _, err = s.removeSome(tx, workspaceID, ids, func(*models.Link, *plans.Plan) (bool, error) { return true, nil })
	return false, err
}
