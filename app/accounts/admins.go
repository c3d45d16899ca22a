package accounts

import (
	"context"
	"strconv"

	"gorm.io/gorm"

	"terse/app/admin/audit"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// HasAdmin reports whether anyone can run this installation.
func (s *Service) HasAdmin(ctx context.Context) (bool, error) {
	return hasAdminBesides(s.db.Read(ctx), 0)
}

// MakeFirstAdmin makes the account with this address, new or not, an admin, unless there is one already.
func (s *Service) MakeFirstAdmin(tx *models.Tx, email string) (*models.User, error) {
	email, err := ParseEmail(email)
	if err != nil {
		return nil, err
	}
	if err := tx.Lock(models.LockAdmins, ""); err != nil {
		return nil, err
	}
	taken, err := hasAdminBesides(tx.DB, 0)
	if err != nil {
		return nil, err
	}
	if taken {
		return nil, fault.New(fault.Gone, "This installation already has an admin. Ask them for a sign-in link.")
	}
	user, err := find(tx.DB, email)
	if fault.Is(err, fault.NotFound) {
		user = &models.User{Email: email, EmailKey: new(text.EmailKey(email))}
		err = create(tx, user)
	}
	if err != nil {
		return nil, err
	}
	return user, setAdmin(tx, user.ID, true)
}

// lockStatus reads a user under the lock that every change of admins and suspensions holds, so
// that two admins cannot remove each other at once.
func lockStatus(tx *models.Tx, userID int64) (*models.User, error) {
	if err := tx.Lock(models.LockAdmins, ""); err != nil {
		return nil, err
	}
	return find(tx.DB, strconv.FormatInt(userID, 10))
}

func setAdmin(tx *models.Tx, userID int64, admin bool) error {
	user, err := lockStatus(tx, userID)
	if err != nil || user.Admin == admin {
		return err
	}
	action := "make admin"
	if !admin {
		action = "remove admin"
		if err := refuseLastAdmin(tx, user); err != nil {
			return err
		}
	}
	if err := tx.Model(user).Update("admin", admin).Error; err != nil {
		return err
	}
	return audit.Record(tx, action, Label(user), "")
}

func refuseLastAdmin(tx *models.Tx, user *models.User) error {
	if !user.Admin || user.SuspendedAt != nil {
		return nil
	}
	others, err := hasAdminBesides(tx.DB, user.ID)
	if err == nil && !others {
		return fault.New(fault.Conflict, "This is the last admin. Make someone else an admin first.")
	}
	return err
}

func hasAdminBesides(db *gorm.DB, userID int64) (bool, error) {
	var ids []int64
	err := db.Model(&models.User{}).Where("admin AND suspended_at IS NULL AND id <> ?", userID).Limit(1).Pluck("id", &ids).Error
	return len(ids) > 0, err
}
