package domains

import (
	"context"

	"terse/models"
)

// Abandon ends every claim of a workspace that is being deleted, and returns the hosts that it held.
func (s *Service) Abandon(ctx context.Context, tx *models.Tx, workspaceID int64) (held []string, err error) {
	err = tx.Model(&models.Domain{}).Where("workspace_id = ? AND host_id IS NOT NULL", workspaceID).Pluck("host", &held).Error
	if err != nil {
		return nil, err
	}
	if len(held) > 0 {
		s.Directory.publish(ctx, tx)
	}
	return held, tx.Where("workspace_id = ?", workspaceID).Delete(&models.Domain{}).Error
}
