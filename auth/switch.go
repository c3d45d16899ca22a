package auth

import (
	"context"

	"terse/models"
)

// Switch moves one browser to another workspace. Authenticate checks on every request that its user belongs there.
func (s *Sessions) Switch(ctx context.Context, token string, workspaceID int64) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Session{}).Where("token_hash = ?", models.HashToken(token)).Update("workspace_id", workspaceID).Error
	})
}
