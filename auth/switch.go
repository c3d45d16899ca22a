package auth

import (
	"context"

	"terse/app/access"
	"terse/app/accounts"
	"terse/models"
)

// Switch moves one browser to another workspace, where the next sign-in starts too.
// Authenticate checks on every request that its user belongs there.
func (s *Sessions) Switch(ctx context.Context, actor access.Actor, token string, workspaceID int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := accounts.RememberWorkspace(tx, actor.UserID, workspaceID); err != nil {
			return err
		}
		return session(tx.DB, token).Update("workspace_id", workspaceID).Error
	})
}
