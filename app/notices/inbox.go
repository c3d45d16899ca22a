package notices

import (
	"context"
	"time"

	"terse/app/access"
	"terse/models"
)

const (
	// KeptDays is how long a notice is kept, read or not.
	KeptDays   = 90
	pageSize   = 50
	pruneBatch = 5000
	day        = 24 * time.Hour
)

// Service keeps each user's notices.
type Service struct{ db *models.DB }

// New returns the service.
func New(db *models.DB) *Service { return &Service{db: db} }

// List returns a page of notices, newest first, and the cursor of the next. The cursor 0 is the start, and the end.
func (s *Service) List(ctx context.Context, userID, cursor int64) (found []models.Notice, next int64, err error) {
	query := s.db.Read(ctx).Where("user_id = ?", userID)
	if cursor != 0 {
		query = query.Where("id < ?", cursor)
	}
	if err = query.Order("id DESC").Limit(pageSize + 1).Find(&found).Error; len(found) > pageSize {
		found, next = found[:pageSize], found[pageSize-1].ID
	}
	return found, next, err
}

// Unread counts the notices that the user has not marked as read.
func (s *Service) Unread(ctx context.Context, userID int64) (count int64, err error) {
	err = s.db.Read(ctx).Model(&models.Notice{}).Where("user_id = ? AND read_at IS NULL", userID).Count(&count).Error
	return count, err
}

// MarkRead stops at the newest notice that the user saw, so that one which arrived since stays unread.
func (s *Service) MarkRead(ctx context.Context, actor access.Actor, throughID int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Notice{}).Where("user_id = ? AND id <= ? AND read_at IS NULL", actor.UserID, throughID).
			Update("read_at", s.db.Now()).Error
	})
}

// Prune deletes old notices, in short transactions.
func (s *Service) Prune(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = s.db.Write(ctx, func(tx *models.Tx) error {
			pruned := tx.Exec("DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE created_at < ? LIMIT ?)",
				s.db.Now().Add(-KeptDays*day), pruneBatch)
			more = pruned.RowsAffected == pruneBatch
			return pruned.Error
		})
	}
	return err
}
