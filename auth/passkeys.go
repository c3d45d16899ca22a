package auth

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/config"
	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	maxPasskeys    = 20
	maxPasskeyName = 60
)

var errNoPasskey = fault.New(fault.NotFound, "There is no such passkey. It may have been removed.")

// Passkeys are the WebAuthn credentials with which users sign in.
type Passkeys struct {
	db     *models.DB
	site   *site.Service
	config *config.Config
}

// NewPasskeys returns the service.
func NewPasskeys(db *models.DB, site *site.Service, cfg *config.Config) *Passkeys {
	return &Passkeys{db: db, site: site, config: cfg}
}

// List returns the user's passkeys, oldest first.
func (p *Passkeys) List(ctx context.Context, actor access.Actor) (held []models.Passkey, err error) {
	err = p.db.Read(ctx).Where("user_id = ?", actor.UserID).Order("id").Find(&held).Error
	return held, err
}

// Get returns one of the user's passkeys.
func (p *Passkeys) Get(ctx context.Context, actor access.Actor, id int64) (models.Passkey, error) {
	return ownPasskey(p.db.Read(ctx), actor, id)
}

func ownPasskey(db *gorm.DB, actor access.Actor, id int64) (held models.Passkey, err error) {
	if err = db.Where("id = ? AND user_id = ?", id, actor.UserID).Take(&held).Error; models.Missing(err) {
		return held, errNoPasskey
	}
	return held, err
}

// Rename names a passkey anew. Check sees the name that it has under its lock, and may refuse.
func (p *Passkeys) Rename(ctx context.Context, actor access.Actor, id int64, name string, check func(current string) error) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	name, err := parsePasskeyName(name)
	if err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *models.Tx) error {
		held, err := ownPasskey(tx.Locking(), actor, id)
		if err != nil {
			return err
		}
		if err := check(held.Name); err != nil {
			return err
		}
		return tx.Model(&held).Update("name", name).Error
	})
}

func parsePasskeyName(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", fault.New(fault.Invalid, "Name the passkey after the device or the program that holds it.").On("passkey_name")
	}
	return text.Line("passkey_name", "A passkey's name", typed, maxPasskeyName)
}

// Remove deletes a passkey, unless it is the user's last way in. It takes the keys of the providers that are offered.
func (p *Passkeys) Remove(ctx context.Context, actor access.Actor, id int64, offered []string) error {
	if err := cmp.Or(actor.RequireOwnWrite(), actor.RequirePasskey()); err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *models.Tx) error {
		held, err := lockPasskeys(tx, actor.UserID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(held, func(passkey models.Passkey) bool { return passkey.ID == id }) {
			return errNoPasskey
		}
		// With none, any login session of theirs could add one.
		if len(held) == 1 && actor.Admin && p.site.Current().AdminPasskey {
			return fault.New(fault.Conflict, "The admin console needs a passkey, and this is your last. Add another first.")
		}
		if err := tx.Delete(&models.Passkey{ID: id}).Error; err != nil {
			return err
		}
		return accounts.KeepAWayIn(tx, actor.UserID, offered)
	})
}

// lockPasskeys reads a user's passkeys under the user's lock.
func lockPasskeys(tx *models.Tx, userID int64) (held []models.Passkey, err error) {
	if err := tx.LockUser(userID); err != nil {
		return nil, err
	}
	err = tx.Where("user_id = ?", userID).Order("id").Find(&held).Error
	return held, err
}
