package auth

import (
	"context"
	"crypto/rand"
	"time"

	"terse/internal/fault"
	"terse/models"
)

const (
	// ReturnLifetime leaves time to ask an operator for a sign-in link.
	ReturnLifetime = 24 * time.Hour
	// maxReturnBytes holds the longest destination and title with every byte escaped.
	maxReturnBytes = 32 << 10
	// maxReturnPaths bounds what strangers can store. The oldest make room.
	maxReturnPaths = 2000
)

// ReturnPaths holds the pages that people wanted before signing in, when those are too long for a cookie.
type ReturnPaths struct {
	db *models.DB
}

// NewReturnPaths returns the store.
func NewReturnPaths(db *models.DB) *ReturnPaths {
	return &ReturnPaths{db: db}
}

// Keep returns the token that stands for the path.
func (r *ReturnPaths) Keep(ctx context.Context, path string) (string, error) {
	if len(path) > maxReturnBytes {
		return "", fault.New(fault.TooLarge,
			"An address of over %d KiB cannot be kept while you sign in. Sign in first, then open it again.", maxReturnBytes>>10)
	}
	token := rand.Text()
	return token, r.db.Write(ctx, func(tx *models.Tx) error {
		kept := models.ReturnPath{TokenHash: models.HashToken(token), Path: path, ExpiresAt: r.db.Now().Add(ReturnLifetime)}
		if err := tx.Create(&kept).Error; err != nil {
			return err
		}
		return tx.Where("id <= ?", kept.ID-maxReturnPaths).Delete(&models.ReturnPath{}).Error
	})
}

// Find returns the path that a token stands for, or a fault if it is no longer kept.
func (r *ReturnPaths) Find(ctx context.Context, token string) (string, error) {
	var kept models.ReturnPath
	err := r.db.Read(ctx).Where("token_hash = ? AND expires_at > ?", models.HashToken(token), r.db.Now()).Take(&kept).Error
	if models.Missing(err) {
		return "", fault.New(fault.Gone, "The address that you opened before signing in is no longer kept. Open it again.")
	}
	return kept.Path, err
}
