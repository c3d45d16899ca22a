package auth

import (
	"context"
	"crypto/sha256"
	"errors"

	"terse/models"
)

// hashToken is all that is stored of a token. A fast hash is enough, because tokens are 128 random
// bits and cannot be guessed.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// DeleteExpired clears away the login sessions and sign-in links that have stopped working.
func DeleteExpired(ctx context.Context, db *models.DB) error {
	return db.Write(ctx, func(tx *models.Tx) error {
		return errors.Join(
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.Session{}).Error,
			tx.Where("expires_at <= ?", db.Now()).Delete(&models.LoginLink{}).Error,
		)
	})
}
