package auth

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/site"
	"terse/internal/fault"
	"terse/models"
)

// LoginLinkPath is followed by the token, so a log must not record what comes after it.
const LoginLinkPath = "/login/link/"

// LoginLinkLifetime is that of every link that signs in, mailed or not.
const LoginLinkLifetime = 15 * time.Minute

// ErrDeadLoginLink is the answer to a token that is no link's, or no longer.
var ErrDeadLoginLink = fault.New(fault.Gone,
	"This sign-in link has been used or has expired. Each works once, for %.0f minutes.", LoginLinkLifetime.Minutes())

// LoginLinks are one-time ways in that need no provider.
type LoginLinks struct {
	db       *models.DB
	accounts *accounts.Service
	site     *site.Service
	baseURL  string
}

// LoginOffer is what a link would do if it were spent.
type LoginOffer struct {
	// FirstAdmin links ask for an address. Any other signs Actor in.
	FirstAdmin bool
	Actor      access.Actor
}

// NewLoginLinks returns the service.
func NewLoginLinks(db *models.DB, accounts *accounts.Service, site *site.Service, baseURL string) *LoginLinks {
	return &LoginLinks{db: db, accounts: accounts, site: site, baseURL: baseURL}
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
	link := models.LoginLink{TokenHash: models.HashToken(token), UserID: userID, ExpiresAt: l.db.Now().Add(LoginLinkLifetime)}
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

// Founder is what the first admin says. The purpose may be left for later.
type Founder struct{ Email, Purpose string }

// Spend uses the link up and returns whom to sign in. Only a first-admin link reads the founder,
// and a bad answer leaves it unspent.
func (l *LoginLinks) Spend(ctx context.Context, token string, founder Founder) (userID int64, err error) {
	err = l.db.Write(ctx, func(tx *models.Tx) error {
		link, err := l.find(tx.DB, token)
		if err != nil {
			return err
		}
		if err := spend(tx.Where("token_hash = ?", link.TokenHash), &models.LoginLink{}); err != nil {
			return err
		}
		if link.UserID != nil {
			userID = *link.UserID
			return nil
		}
		admin, err := l.accounts.MakeFirstAdmin(tx, founder.Email)
		if err != nil {
			return err
		}
		if userID = admin.ID; founder.Purpose == "" {
			return nil
		}
		return l.site.Found(tx, founder.Purpose)
	})
	return userID, err
}

func (l *LoginLinks) find(db *gorm.DB, token string) (link models.LoginLink, err error) {
	err = db.Where("token_hash = ? AND expires_at > ?", models.HashToken(token), l.db.Now()).Take(&link).Error
	if models.Missing(err) {
		return link, ErrDeadLoginLink
	}
	return link, err
}
