package auth

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/site"
	"terse/internal/fault"
	"terse/models"
)

// SessionLifetime runs from signing in. Use does not extend it, so a page view costs no write.
const SessionLifetime = 30 * 24 * time.Hour

// Sessions are the signed-in browsers. They are kept in the database, so that one can be ended.
type Sessions struct {
	db       *models.DB
	accounts *accounts.Service
	site     *site.Service
	activity activity
}

// NewSessions returns the service.
func NewSessions(db *models.DB, accounts *accounts.Service, site *site.Service) *Sessions {
	return &Sessions{db: db, accounts: accounts, site: site}
}

// Entry is someone who has shown who they are.
type Entry struct {
	UserID    int64
	ByPasskey bool
}

// Start signs a user in to the workspace that they last used, and returns the token for their browser to keep.
func (s *Sessions) Start(ctx context.Context, entry Entry, userAgent string) (string, error) {
	actor, err := s.accounts.Resume(ctx, entry.UserID)
	if err != nil {
		return "", err
	}
	token := rand.Text()
	return token, s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Create(&models.Session{
			TokenHash: models.HashToken(token), UserID: entry.UserID, WorkspaceID: actor.WorkspaceID, ByPasskey: entry.ByPasskey,
			// A header may hold any bytes, and PostgreSQL takes only UTF-8.
			UserAgent: fmt.Sprintf("%.300s", strings.ToValidUTF8(userAgent, "")),
			ExpiresAt: s.db.Now().Add(SessionLifetime),
		}).Error
	})
}

// Authenticate returns whose session this is, or a fault if it is nobody's.
func (s *Sessions) Authenticate(ctx context.Context, token string) (access.Actor, error) {
	actor, _, err := s.authenticate(ctx, token)
	return actor, err
}

// AuthenticateInDashboard is Authenticate for the pages that show an admin the workspace that they Look at.
func (s *Sessions) AuthenticateInDashboard(ctx context.Context, token string) (access.Actor, error) {
	actor, held, err := s.authenticate(ctx, token)
	if err != nil {
		return actor, err
	}
	return s.onlooker(ctx, actor, held)
}

func (s *Sessions) authenticate(ctx context.Context, token string) (actor access.Actor, held models.Session, err error) {
	err = session(s.db.Read(ctx), token).Select("user_id", "workspace_id", "by_passkey", "looking_at", "looking_until").
		Where("expires_at > ?", s.db.Now()).Take(&held).Error
	if models.Missing(err) {
		err = fault.New(fault.Unauthorized, "You have been signed out.")
	}
	if err != nil {
		return actor, held, err
	}
	if actor, err = s.accounts.Actor(ctx, held.UserID, held.WorkspaceID); err != nil {
		return actor, held, err
	}
	s.activity.note(ctx, s.db, held.UserID)
	actor.NeedsPasskey = actor.Admin && !held.ByPasskey && s.site.Current().AdminPasskey
	return actor, held, nil
}

// End makes a token worthless, wherever copies of it are.
func (s *Sessions) End(ctx context.Context, token string) error {
	return s.db.Write(ctx, func(tx *models.Tx) error { return session(tx.DB, token).Delete(&models.Session{}).Error })
}

func session(db *gorm.DB, token string) *gorm.DB {
	return db.Model(&models.Session{}).Where("token_hash = ?", models.HashToken(token))
}
