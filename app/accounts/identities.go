package accounts

import (
	"context"
	"slices"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// ErrNoIdentity is also the answer for another user's identity.
var ErrNoIdentity = fault.New(fault.NotFound, "That way of signing in is not connected to your account.")

var errIdentityTaken = fault.New(fault.Conflict,
	"That sign-in already belongs to another account here. Sign in with it, and disconnect it or delete that account first.")

// Identities lists the ways in which a user signs in, oldest first.
func (s *Service) Identities(ctx context.Context, actor access.Actor) (identities []models.Identity, err error) {
	err = s.db.Read(ctx).Where("user_id = ?", actor.UserID).Order("created_at, provider, subject").Find(&identities).Error
	return identities, err
}

// Connect gives a signed-in user another way in. It never merges two accounts.
func (s *Service) Connect(ctx context.Context, actor access.Actor, identity Identity) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	err := s.db.Write(ctx, func(tx *models.Tx) error {
		wanted := models.Identity{Provider: identity.Provider, Subject: identity.Subject, UserID: actor.UserID}
		var held models.Identity
		err := tx.Where("provider = ? AND subject = ?", wanted.Provider, wanted.Subject).Take(&held).Error
		if models.Missing(err) {
			return tx.Create(&wanted).Error
		}
		if err == nil && held.UserID != actor.UserID {
			return errIdentityTaken
		}
		return err
	})
	if models.Duplicate(err) {
		return errIdentityTaken
	}
	return err
}

// Disconnect removes a way in. An account that no address identifies must keep a passkey, or a provider that is still offered.
func (s *Service) Disconnect(ctx context.Context, actor access.Actor, provider, subject string, offered []string) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.LockUser(actor.UserID); err != nil {
			return err
		}
		var identities []models.Identity
		if err := tx.Where("user_id = ?", actor.UserID).Find(&identities).Error; err != nil {
			return err
		}
		at := slices.IndexFunc(identities, func(held models.Identity) bool { return held.Provider == provider && held.Subject == subject })
		if at < 0 {
			return ErrNoIdentity
		}
		if err := tx.Delete(&identities[at]).Error; err != nil {
			return err
		}
		return KeepAWayIn(tx, actor.UserID, offered)
	})
}
