package auth

import (
	"context"
	"fmt"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/internal/fault"
	"terse/models"
)

// LookLifetime bounds how much one entry in the audit log stands for.
const LookLifetime = time.Hour

// Look has the dashboard of an admin's login session show a customer's workspace, as a viewer sees it.
func (s *Sessions) Look(ctx context.Context, actor access.Actor, token string, workspaceID int64) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		var workspace models.Workspace
		if err := tx.Where("id = ? AND owner_id <> ?", workspaceID, models.PoolOwnerID).Take(&workspace).Error; models.Missing(err) {
			return fault.New(fault.NotFound, "There is no such workspace.")
		} else if err != nil {
			return err
		}
		look := map[string]any{"looking_at": workspace.ID, "looking_until": s.db.Now().Add(LookLifetime)}
		if err := session(tx.DB, token).Updates(look).Error; err != nil {
			return err
		}
		// Its number and not its name, which may be its owner's and would outlast their account.
		return accounts.Audit(tx, "look at workspace", workspace.OwnerID, fmt.Sprint("workspace ", workspace.ID))
	})
}

// EndLook gives a login session its own workspace back.
func (s *Sessions) EndLook(ctx context.Context, token string) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return session(tx.DB, token).Updates(map[string]any{"looking_at": 0, "looking_until": nil}).Error
	})
}

// onlooker is the admin in the workspace that their session looks at. If the look has ended, they are themselves.
func (s *Sessions) onlooker(ctx context.Context, admin access.Actor, held models.Session) (access.Actor, error) {
	if !admin.Admin || admin.NeedsPasskey || held.LookingUntil == nil || !held.LookingUntil.After(s.db.Now()) {
		return admin, nil
	}
	var workspace models.Workspace
	if found := s.db.Read(ctx).Where("id = ?", held.LookingAt).Find(&workspace); found.RowsAffected == 0 {
		return admin, found.Error
	}
	admin.WorkspaceID, admin.WorkspaceName, admin.Role = workspace.ID, workspace.Name, models.RoleViewer
	admin.ReadOnly, admin.Looking = true, true
	return admin, nil
}
