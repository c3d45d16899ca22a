package auth

import (
	"context"
	"errors"

	"terse/models"
)

// DeleteExpired clears away the login sessions, sign-in links, challenges and return paths that have stopped working.
func DeleteExpired(ctx context.Context, db *models.DB) error {
	return db.Write(ctx, func(tx *models.Tx) error {
		return errors.Join(
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.Session{}).Error,
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.LoginLink{}).Error,
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.MailedLink{}).Error,
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.PasskeyChallenge{}).Error,
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.ReturnPath{}).Error,
		)
	})
}
