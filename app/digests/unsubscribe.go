package digests

import (
	"context"

	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

var errNoDigest = fault.New(fault.NotFound,
	"This link belongs to no digest. Either part of it is missing, or the digest ended when its reader left the workspace.")

// FrequencyOf is all that a letter's token tells of its digest.
func (s *Service) FrequencyOf(ctx context.Context, token string) (models.Frequency, error) {
	if !text.IsLine(token) {
		return "", errNoDigest
	}
	var digest models.Digest
	err := s.db.Read(ctx).Select("frequency").Where("token = ?", token).Take(&digest).Error
	if models.Missing(err) {
		return "", errNoDigest
	}
	return digest.Frequency, err
}

// Unsubscribe turns off the digest whose letters have this token.
func (s *Service) Unsubscribe(ctx context.Context, token string) error {
	if frequency, err := s.FrequencyOf(ctx, token); err != nil || frequency == models.DigestOff {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Digest{}).Where("token = ?", token).Updates(map[string]any{"frequency": models.DigestOff, "due_at": nil}).Error
	})
}
