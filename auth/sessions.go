package auth

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/internal/fault"
	"terse/models"
)

// SessionLifetime runs from signing in. Use does not extend it, so a page view costs no write.
const SessionLifetime = 30 * 24 * time.Hour

// Sessions are the signed-in browsers. They are kept in the database, so that one can be ended.
type Sessions struct {
	db       *models.DB
	accounts *accounts.Service
	activity activity
}

// NewSessions returns the service.
func NewSessions(db *models.DB, accounts *accounts.Service) *Sessions {
	return &Sessions{db: db, accounts: accounts}
}

// Start signs a user in to their own workspace, and returns the token for their browser to keep.
func (s *Sessions) Start(ctx context.Context, userID int64, userAgent string) (string, error) {
	actor, err := s.accounts.Home(ctx, userID)
	if err != nil {
		return "", err
	}
	token := rand.Text()
	return token, s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Create(&models.Session{
			TokenHash: models.HashToken(token), UserID: userID, WorkspaceID: actor.WorkspaceID,
			// A header may hold any bytes, and PostgreSQL takes only UTF-8.
			UserAgent: fmt.Sprintf("%.300s", strings.ToValidUTF8(userAgent, "")),
			ExpiresAt: s.db.Now().Add(SessionLifetime),
		}).Error
	})
}

// Authenticate returns whose session this is, or a fault if it is nobody's.
func (s *Sessions) Authenticate(ctx context.Context, token string) (access.Actor, error) {
	var session models.Session
	err := s.db.Read(ctx).Select("user_id", "workspace_id").
		Where("token_hash = ? AND expires_at > ?", models.HashToken(token), s.db.Now()).Take(&session).Error
	if models.Missing(err) {
		return access.Actor{}, fault.New(fault.Unauthorized, "You have been signed out.")
	}
	if err != nil {
		return access.Actor{}, err
	}
	actor, err := s.accounts.Actor(ctx, session.UserID, session.WorkspaceID)
	if err == nil {
		s.activity.note(ctx, s.db, session.UserID)
	}
	return actor, err
}

// End makes a token worthless, wherever copies of it are.
func (s *Sessions) End(ctx context.Context, token string) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("token_hash = ?", models.HashToken(token)).Delete(&models.Session{}).Error
	})
}
