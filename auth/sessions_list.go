package auth

import (
	"bytes"
	"context"
	"time"

	"terse/app/access"
	"terse/app/visitor"
	"terse/internal/fault"
	"terse/models"
)

// Browser is a login session as its user sees it.
type Browser struct {
	ID       int64
	Agent    visitor.Agent
	SignedIn time.Time
	// Current is the one that is asking.
	Current bool
}

// List returns a user's live sessions, newest first. The token is the asker's.
func (s *Sessions) List(ctx context.Context, actor access.Actor, token string) ([]Browser, error) {
	var sessions []models.Session
	err := s.db.Read(ctx).Where("user_id = ? AND expires_at > ?", actor.UserID, s.db.Now()).Order("id DESC").Find(&sessions).Error
	browsers := make([]Browser, len(sessions))
	for i, session := range sessions {
		browsers[i] = Browser{
			ID: session.ID, Agent: visitor.ReadAgent(session.UserAgent), SignedIn: session.CreatedAt,
			Current: bytes.Equal(session.TokenHash, models.HashToken(token)),
		}
	}
	return browsers, err
}

// EndOne ends one of the user's own sessions.
func (s *Sessions) EndOne(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		ended := tx.Where("id = ? AND user_id = ?", id, actor.UserID).Delete(&models.Session{})
		if ended.Error == nil && ended.RowsAffected == 0 {
			return fault.New(fault.NotFound, "There is no such login session. It may have ended already.")
		}
		return ended.Error
	})
}

// EndOthers ends all of the user's sessions but the one with this token.
func (s *Sessions) EndOthers(ctx context.Context, actor access.Actor, token string) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("user_id = ? AND token_hash <> ?", actor.UserID, models.HashToken(token)).Delete(&models.Session{}).Error
	})
}
