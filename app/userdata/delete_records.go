package userdata

import (
	"context"

	"terse/app/accounts"
	"terse/app/blocks"
	"terse/app/clicks/folding"
	"terse/models"
)

// closeAccount also shuts the user's workspaces, so that nobody joins one, no import fills one, and no webhook hears of its links going.
func closeAccount(tx *models.Tx, userID int64) error {
	if err := accounts.Close(tx, userID); err != nil {
		return err
	}
	tx.Extend() // Imports and deliveries go with these, in any number.
	for _, opening := range []any{&models.Invitation{}, &models.Webhook{}, &models.Import{}} {
		if err := tx.Where("workspace_id IN (SELECT id FROM workspaces WHERE owner_id = ?)", userID).Delete(opening).Error; err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) removeAll(ctx context.Context, userID int64) error {
	for done := false; !done; {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := s.db.Write(ctx, func(tx *models.Tx) (err error) {
			done, err = s.removeSome(ctx, tx, userID)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// removeSome leaves the records consistent at every commit: the user goes with their last workspace.
func (s *Service) removeSome(ctx context.Context, tx *models.Tx, userID int64) (done bool, err error) {
	var user models.User
	if err := tx.Locking().Where("id = ?", userID).Limit(1).Find(&user).Error; err != nil || user.ID == 0 {
		return true, err // Without an error, another node has just finished.
	}
	var owned []int64
	if err := tx.Model(&models.Workspace{}).Where("owner_id = ?", userID).Order("id").Limit(2).Pluck("id", &owned).Error; err != nil {
		return false, err
	}
	if len(owned) > 0 {
		if empty, err := s.links.ClearSome(tx, owned[0]); err != nil || !empty {
			return false, err
		}
		if empty, err := folding.ClearSome(tx, owned[0]); err != nil || !empty {
			return false, err
		}
		if err := s.removeWorkspace(ctx, tx, owned[0]); err != nil || len(owned) > 1 {
			return false, err
		}
	}
	return true, removeUser(tx, &user)
}

// removeWorkspace leaves its names as tombstones. Ids are never given twice, so nobody inherits them.
func (s *Service) removeWorkspace(ctx context.Context, tx *models.Tx, workspaceID int64) error {
	if err := s.domains.Abandon(ctx, tx, workspaceID); err != nil {
		return err
	}
	return tx.Delete(&models.Workspace{ID: workspaceID}).Error
}

func removeUser(tx *models.Tx, user *models.User) error {
	// An admin may have suspended the account since it was closed.
	if err := tx.Where("anchor = ?", blocks.OnOwner(user).Anchor).Delete(&models.Block{}).Error; err != nil {
		return err
	}
	if err := tx.Model(&models.Erasure{}).Where("user_id = ?", user.ID).Update("state", models.ErasureDone).Error; err != nil {
		return err
	}
	return tx.Delete(user).Error
}
