package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// GiveWorkspace makes a workspace that is named after its owner, so that their guests can tell it from their own.
func GiveWorkspace(tx *models.Tx, owner *models.User) error {
	return tx.Create(&models.Workspace{OwnerID: owner.ID, Name: workspaceName(owner)}).Error
}

// RenameAfterHeir gives a workspace that is named after its former owner the name of its new one. It leaves any other name alone.
func RenameAfterHeir(tx *models.Tx, workspace *models.Workspace, formerID, heirID int64) (renamed bool, err error) {
	var former, heir models.User
	if err := errors.Join(tx.Take(&former, formerID).Error, tx.Take(&heir, heirID).Error); err != nil {
		return false, err
	}
	if strings.TrimRight(workspace.Name, " 0123456789") != workspaceName(&former) {
		return false, nil
	}
	var taken []string
	if err := tx.Model(&models.Workspace{}).Where("owner_id = ? AND id <> ?", heirID, workspace.ID).Pluck("name", &taken).Error; err != nil {
		return false, err
	}
	name := workspaceName(&heir)
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(workspaceName(&heir), " ", n)
	}
	return true, tx.Model(workspace).Update("name", name).Error
}

func workspaceName(owner *models.User) string {
	mailbox, _, _ := strings.Cut(owner.Email, "@")
	return fmt.Sprintf("%.45s’s workspace", cmp.Or(strings.TrimSpace(owner.Name), mailbox, access.Unnamed(owner.ID)))
}

// ForgetName renames the workspaces that still have the name which they were given, after what is kept of their owner.
func ForgetName(tx *models.Tx, owner, kept *models.User) error {
	return tx.Model(&models.Workspace{}).Where("owner_id = ? AND name = ?", owner.ID, workspaceName(owner)).
		Update("name", workspaceName(kept)).Error
}

// Resume returns the user in the workspace that they last switched to or, if they are no longer in it, at Home.
func (s *Service) Resume(ctx context.Context, userID int64) (access.Actor, error) {
	last, err := actor(s.db.Read(ctx).Joins("JOIN workspaces w ON w.id = (SELECT last_workspace_id FROM users WHERE id = ?)", userID), userID)
	if fault.Is(err, fault.Unauthorized) {
		return s.Home(ctx, userID)
	}
	return last, err
}

// RememberWorkspace notes where Resume leads.
func RememberWorkspace(tx *models.Tx, userID, workspaceID int64) error {
	return tx.Model(&models.User{}).Where("id = ?", userID).Update("last_workspace_id", workspaceID).Error
}
