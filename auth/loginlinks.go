package auth

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/internal/fault"
	"terse/models"
)

// LoginLinkPath is followed by the token, so a log must not record what comes after it.
const LoginLinkPath = "/login/link/"

const loginLinkLifetime = 15 * time.Minute

var errDeadLoginLink = fault.New(fault.Gone,
	"This sign-in link has been used or has expired. Each works once, for %.0f minutes.", loginLinkLifetime.Minutes())

// LoginLinks are one-time ways in that need no provider.
type LoginLinks struct {
	db       *models.DB
	accounts *accounts.Service
	baseURL  string
}

// LoginOffer is what a link would do if it were spent.
type LoginOffer struct {
	// FirstAdmin links ask for an address. Any other signs Actor in.
	FirstAdmin bool
	Actor      access.Actor
}

// NewLoginLinks returns the service.
func NewLoginLinks(db *models.DB, accounts *accounts.Service, baseURL string) *LoginLinks {
	return &LoginLinks{db: db, accounts: accounts, baseURL: baseURL}
}

// Issue returns a URL that signs the user in.
func (l *LoginLinks) Issue(ctx context.Context, actor access.Actor, userID int64) (string, error) {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return "", err
	}
	if _, err := l.accounts.Home(ctx, userID); err != nil {
		return "", err
	}
	return l.issue(ctx, &userID)
}

// IssueFirstAdmin returns a URL that makes an admin, for as long as there is none.
func (l *LoginLinks) IssueFirstAdmin(ctx context.Context) (string, error) { return l.issue(ctx, nil) }

func (l *LoginLinks) issue(ctx context.Context, userID *int64) (string, error) {
	token := rand.Text()
	link := models.LoginLink{TokenHash: models.HashToken(token), UserID: userID, ExpiresAt: l.db.Now().Add(loginLinkLifetime)}
	err := l.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Create(&link).Error; err != nil || userID == nil {
			return err
		}
		return accounts.Audit(tx, "issue sign-in link", *userID, "")
	})
	if err != nil {
		return "", err
	}
	return l.baseURL + LoginLinkPath + token, nil
}

// Inspect leaves the link unspent, because chat and mail programs open links to preview them.
func (l *LoginLinks) Inspect(ctx context.Context, token string) (LoginOffer, error) {
	link, err := l.find(l.db.Read(ctx), token)
	if err != nil {
		return LoginOffer{}, err
	}
	if link.UserID != nil {
		actor, err := l.accounts.Home(ctx, *link.UserID)
		return LoginOffer{Actor: actor}, err
	}
	taken, err := l.accounts.HasAdmin(ctx)
	if taken {
		return LoginOffer{}, fault.New(fault.Gone, "This installation already has an admin. Ask them for a sign-in link.")
	}
	return LoginOffer{FirstAdmin: true}, err
}

// Spend uses the link up and returns whom to sign in. Only a first-admin link reads the address,
// and a bad one leaves it unspent.
func (l *LoginLinks) Spend(ctx context.Context, token, email string) (userID int64, err error) {
	err = l.db.Write(ctx, func(tx *models.Tx) error {
		link, err := l.find(tx.DB, token)
		if err != nil {
			return err
		}
		// Of those who found the link at once, only one deletes a row.
		spent := tx.Where("token_hash = ?", link.TokenHash).Delete(&models.LoginLink{})
		switch {
		case spent.Error != nil:
			return spent.Error
		case spent.RowsAffected == 0:
			return errDeadLoginLink
		case link.UserID != nil:
			userID = *link.UserID
			return nil
		}
		admin, err := l.accounts.MakeFirstAdmin(tx, email)
		if err == nil {
			userID = admin.ID
		}
		return err
	})
	return userID, err
}

func (l *LoginLinks) find(db *gorm.DB, token string) (link models.LoginLink, err error) {
	err = db.Where("token_hash = ? AND expires_at > ?", models.HashToken(token), l.db.Now()).Take(&link).Error
	if models.Missing(err) {
		return link, errDeadLoginLink
	}
	return link, err
}
