package accounts

import (
	"errors"
	"strconv"
	"unicode/utf8"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// ErrKeptSuspended keeps deletion from being a way out of a suspension.
var ErrKeptSuspended = fault.New(fault.Forbidden,
	"The account is suspended, and is kept to enforce that. Ask this service’s operator to review it.")

// CheckClosable says why an account cannot be deleted. Its faults name nobody, so a receipt can keep them.
func CheckClosable(db *gorm.DB, userID int64) error {
	user, err := find(db, strconv.FormatInt(userID, 10))
	if err != nil {
		return err
	}
	if user.SuspendedAt != nil {
		return ErrKeptSuspended
	}
	if user.Admin {
		others, err := hasAdminBesides(db, userID)
		if err != nil {
			return err
		}
		if !others {
			return fault.New(fault.Conflict, "The account is the last admin. Make someone else an admin first.")
		}
	}
	shared, err := SharedWorkspaces(db, userID)
	if err == nil && len(shared) > 0 {
		return fault.New(fault.Conflict,
			"The account owns a workspace that has other members. Hand it over to one of them, or remove them, first.")
	}
	return err
}

// SharedWorkspaces names the user's own workspaces that have other members.
func SharedWorkspaces(db *gorm.DB, userID int64) (names []string, err error) {
	err = db.Table("workspaces w").Where("w.owner_id = ? AND EXISTS (SELECT 1 FROM members m WHERE m.workspace_id = w.id)", userID).
		Order("w.id").Pluck("w.name", &names).Error
	return names, err
}

// Close takes from an account every way in and everything that says whose it was. Its workspaces
// remain to be removed. It takes the admins' lock, so it comes first in its transaction.
func Close(tx *models.Tx, userID int64) error {
	user, err := lockStatus(tx, userID)
	if err != nil {
		return err
	}
	// Joining a workspace holds its owner's row, so nobody joins between the check and the commit.
	if err := tx.Locking().Take(user).Error; err != nil {
		return err
	}
	if err := CheckClosable(tx.DB, userID); err != nil {
		return err
	}
	var joined []int64
	if err := tx.Model(&models.Member{}).Where("user_id = ?", userID).Pluck("workspace_id", &joined).Error; err != nil {
		return err
	}
	for _, workspaceID := range joined {
		if err := EndShares(tx, workspaceID, userID); err != nil {
			return err
		}
	}
	for _, held := range []any{
		&models.Session{}, &models.LoginLink{}, &models.APIKey{}, &models.Identity{}, &models.Member{}, &models.Notice{},
		&models.Passkey{}, &models.MailedLink{}, &models.Digest{},
	} {
		if err := tx.Where("user_id = ?", userID).Delete(held).Error; err != nil {
			return err
		}
	}
	if user.EmailKey != nil {
		err := errors.Join(
			tx.Where("lower(email) = lower(?)", user.Email).Delete(&models.Invitation{}).Error,
			tx.Where("lower(email) = lower(?)", user.Email).Delete(&models.MailedLink{}).Error,
			tx.Where("recipient = ?", *user.EmailKey).Delete(&models.MailFailure{}).Error,
		)
		if err != nil {
			return err
		}
	}
	// That is the only mail to an address that nobody vouched for. Any other failure is about its real holder.
	err = tx.Where("recipient = ? AND kind = ?", text.EmailKey(user.Email), notices.ConfirmationMail).Delete(&models.MailFailure{}).Error
	if err != nil {
		return err
	}
	if err := Anonymize(tx, user); err != nil {
		return err
	}
	return tx.Model(user).Update("admin", false).Error
}

// Anonymize removes a user's name and address. The audit log and other people's notices keep
// what was done, under their number.
func Anonymize(tx *models.Tx, user *models.User) error {
	number := access.Unnamed(user.ID)
	entries := func() *gorm.DB { return tx.Model(&models.AuditEntry{}) }
	about := tx.Where("subject LIKE ?", "%("+number+")")
	switch {
	case user.EmailKey != nil:
		about = about.Or("subject = ?", user.Email)
	case user.Email != "": // Other entries under an address that nobody vouched for are about its real holder.
		about = about.Or("subject = ? AND action IN ('block owner', 'unblock owner')", user.Email)
	}
	lead := Label(user) + " "
	length := utf8.RuneCountInString(lead)
	return errors.Join(
		tx.Exec("UPDATE notices SET title = ? || substr(title, ?) WHERE substr(title, 1, ?) = ?", number, length, length, lead).Error,
		ForgetName(tx, user, &models.User{ID: user.ID}),
		entries().Where(about).Update("subject", number).Error,
		entries().Where("author_id = ?", user.ID).Update("author", number).Error,
		tx.Model(&models.User{}).Where("id = ?", user.ID).Updates(map[string]any{"email": "", "email_key": nil, "name": ""}).Error,
	)
}
