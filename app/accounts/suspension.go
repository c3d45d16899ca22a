package accounts

import (
	"strings"

	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	maxReason = 500
	// suspensionReason is a column about the user u.
	suspensionReason = `coalesce((SELECT reason FROM blocks WHERE anchor = 'owner:' || u.id AND source = '` + blocks.SourceAdmin + `'), '')
		AS suspension_reason`
)

// Suspend stops a user's links, login sessions and keys with the commit. Doing it again changes
// the reason. It takes the admins' lock, so it comes first in its transaction.
func (s *Service) Suspend(tx *models.Tx, userID int64, reason string) error {
	reason, err := parseReason(reason)
	if err != nil {
		return err
	}
	user, err := lockStatus(tx, userID)
	if err != nil {
		return err
	}
	if err := refuseLastAdmin(tx, user); err != nil {
		return err
	}
	if err := tx.Model(user).Where("suspended_at IS NULL").Update("suspended_at", s.db.Now()).Error; err != nil {
		return err
	}
	// Keys are only refused, so that a restored user's programs run again. Browsers must sign in anew.
	for _, wayIn := range []any{&models.Session{}, &models.LoginLink{}} {
		if err := tx.Where("user_id = ?", userID).Delete(wayIn).Error; err != nil {
			return err
		}
	}
	block := blocks.OnOwner(user)
	block.Source, block.Reason = blocks.SourceAdmin, reason
	if err := s.blocks.Put(tx, &block); err != nil {
		return err
	}
	return audit.Record(tx, "suspend user", Label(user), reason)
}

// Restore ends a suspension, if there is one. It is the way to lift a block on an owner.
func (s *Service) Restore(tx *models.Tx, userID int64) error {
	user, err := lockStatus(tx, userID)
	if err != nil || user.SuspendedAt == nil {
		return err
	}
	if err := tx.Model(user).Update("suspended_at", nil).Error; err != nil {
		return err
	}
	var held []models.Block
	if err := tx.Where("anchor = ? AND source = ?", blocks.OnOwner(user).Anchor, blocks.SourceAdmin).Find(&held).Error; err != nil {
		return err
	}
	for i := range held {
		if err := s.blocks.Lift(tx, &held[i]); err != nil {
			return err
		}
	}
	return audit.Record(tx, "restore user", Label(user), "")
}

func parseReason(typed string) (string, error) {
	reason := strings.Join(strings.Fields(typed), " ")
	if reason == "" {
		return "", fault.New(fault.Invalid, "Give a reason for the suspension. The user is told it.").On("reason")
	}
	return text.Line("reason", "A reason", reason, maxReason)
}
