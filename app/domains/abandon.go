package domains

import (
	"context"
	"slices"

	"terse/models"
)

// Abandon ends every claim of a workspace that is being deleted.
func (s *Service) Abandon(ctx context.Context, tx *models.Tx, workspaceID int64) error {
	var claims []*models.Domain
	if err := tx.Where("workspace_id = ?", workspaceID).Find(&claims).Error; err != nil {
		return err
	}
	return s.end(ctx, tx, claims...)
}

// end deletes claims. A verified one takes its host's certificates with it.
func (s *Service) end(ctx context.Context, tx *models.Tx, claims ...*models.Domain) error {
	if slices.ContainsFunc(claims, (*models.Domain).Verified) {
		s.hosts.publish(ctx, tx)
	}
	for _, claim := range claims {
		if claim.Verified() {
			if err := EraseCertificates(tx, claim.Host); err != nil {
				return err
			}
		}
		if err := tx.Delete(claim).Error; err != nil {
			return err
		}
	}
	return nil
}
