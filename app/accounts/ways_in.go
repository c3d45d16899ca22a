package accounts

import (
	"context"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// WaysIn counts what signs a user in.
type WaysIn struct {
	// Identities are at the providers that are still offered.
	Identities, Passkeys int
	// Vouched means that an address identifies the account.
	Vouched bool
}

// WaysInOf takes the keys of the providers that are offered.
func WaysInOf(db *gorm.DB, userID int64, offered []string) (ways WaysIn, err error) {
	err = db.Table("users u").Select(`u.email_key IS NOT NULL AS vouched,
		(SELECT count(*) FROM identities WHERE user_id = u.id AND provider IN ?) AS identities,
		(SELECT count(*) FROM passkeys WHERE user_id = u.id AND (SELECT passkeys FROM site)) AS passkeys`, offered).
		Where("u.id = ?", userID).Take(&ways).Error
	return ways, err
}

// WaysIn is WaysInOf for the caller.
func (s *Service) WaysIn(ctx context.Context, actor access.Actor, offered []string) (WaysIn, error) {
	return WaysInOf(s.db.Read(ctx), actor.UserID, offered)
}

// KeepAWayIn refuses a removal that has left an account with no way in. The caller holds the user's row.
func KeepAWayIn(tx *models.Tx, userID int64, offered []string) error {
	ways, err := WaysInOf(tx.DB, userID, offered)
	if err == nil && ways == (WaysIn{}) {
		return fault.New(fault.Conflict, "This is your only way to sign in. Add another first, or delete the account.")
	}
	return err
}

// Vouch makes an address identify an account, once its user has shown that it is theirs.
func Vouch(tx *models.Tx, userID int64, email string) error {
	vouched := tx.Model(&models.User{}).Where("id = ? AND email = ?", userID, email).Update("email_key", text.EmailKey(email))
	if models.Duplicate(vouched.Error) {
		return fault.New(fault.Conflict, "Another account here has the address %s. Accounts are never merged: "+
			"ask for an invitation to that one, and then delete this one.", email)
	}
	if vouched.Error == nil && vouched.RowsAffected == 0 {
		return fault.New(fault.Conflict, "This account no longer has the address %s.", email)
	}
	return vouched.Error
}

func removePasskeys(tx *models.Tx, user *models.User) error {
	removed := tx.Where("user_id = ?", user.ID).Delete(&models.Passkey{})
	if removed.Error != nil || removed.RowsAffected == 0 {
		return removed.Error
	}
	// Whoever has found a lost device may have signed in with it.
	if err := tx.Where("user_id = ? AND by_passkey", user.ID).Delete(&models.Session{}).Error; err != nil {
		return err
	}
	return Audit(tx, "remove passkeys", user.ID, "")
}
