package userdata

import (
	"context"

	"terse/app/accounts"
	"terse/models"
)

// Forget acts on a provider's request to delete a person's data. An account with no other way in among
// the offered providers is deleted; any other loses what came from the provider. A request whose code
// is on record does nothing, so a replay cannot delete an account that was made since.
func (s *Service) Forget(ctx context.Context, provider, subject, code string, offered []string) error {
	request := models.Erasure{Code: code, State: models.ErasureUnknown}
	err := s.db.Write(ctx, func(tx *models.Tx) error {
		identity := models.Identity{Provider: provider, Subject: subject}
		if err := decide(tx, identity, offered, &request); err != nil {
			return err
		}
		return tx.Create(&request).Error
	})
	if models.Duplicate(err) {
		return nil
	}
	if err == nil && request.State == models.ErasureWaiting {
		s.hasten(ctx, request)
	}
	return err
}

func decide(tx *models.Tx, identity models.Identity, offered []string, request *models.Erasure) error {
	var user models.User
	err := tx.Locking().Where("id = (SELECT user_id FROM identities WHERE provider = ? AND subject = ?)", identity.Provider, identity.Subject).
		Limit(1).Find(&user).Error
	if err != nil || user.ID == 0 {
		return err
	}
	ways, err := accounts.WaysInOf(tx.DB, user.ID, offered)
	if err != nil {
		return err
	}
	// A suspended account keeps its identity, or the same sign-in would come back as a new account.
	if user.SuspendedAt != nil {
		request.State, request.Reason = models.ErasureRefused, accounts.ErrKeptSuspended.Message
		return nil
	}
	if ways == (accounts.WaysIn{Identities: 1}) {
		request.State, request.UserID = models.ErasureWaiting, &user.ID
		return nil
	}
	request.State = models.ErasureDetached
	if err := tx.Delete(&identity).Error; err != nil {
		return err
	}
	// Nothing records where a name or an unvouched address came from, so they go too.
	if user.EmailKey == nil {
		return accounts.Anonymize(tx, &user)
	}
	if err := accounts.ForgetName(tx, &user, &models.User{Email: user.Email}); err != nil {
		return err
	}
	return tx.Model(&user).Update("name", "").Error
}
