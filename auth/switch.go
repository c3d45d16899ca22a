package auth

import (
	"context"

	"terse/app/access"
	"terse/models"
)

// Switch moves one browser to another workspace. Authenticate checks on every request that its user belongs there.
func (s *Sessions) Switch(ctx context.Context, actor access.Actor, token string, workspaceID int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Session{}).Where("token_hash = ?", models.HashToken(token)).Update("workspace_id", workspaceID).Error
	})
}
