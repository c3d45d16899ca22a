package notices

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/internal/text"
	"terse/models"
)

// FailuresKeptDays is how long admins are shown a message that could not be sent.
const FailuresKeptDays = 7

const failuresShown = 20

// MailKind is what a message is for, in the words that admins are shown.
type MailKind string

// The kinds of message.
const (
	SignInMail       MailKind = "sign-in link"
	ConfirmationMail MailKind = "confirmation of an address"
	InvitationMail   MailKind = "invitation"
	NoticesMail      MailKind = "notices"
	DigestMail       MailKind = "digest"
	TestMail         MailKind = "test message"
)

// Letterhead gives a message the site's name and look.
type Letterhead func(ctx context.Context, plain Email) (Email, error)

// Outbox is the one way in which mail leaves, so that none lacks the site's name and no failure goes unseen.
type Outbox struct {
	db         *models.DB
	mailer     *Mailer
	letterhead Letterhead
}

// NewOutbox returns the outbox.
func NewOutbox(db *models.DB, mailer *Mailer, letterhead Letterhead) *Outbox {
	return &Outbox{db: db, mailer: mailer, letterhead: letterhead}
}

// Send is Mailer.Send. It keeps a failure for admins, until a message of the same kind reaches the same address.
func (o *Outbox) Send(ctx context.Context, kind MailKind, plain Email) error {
	message, failure := o.letterhead(ctx, plain)
	if failure == nil {
		failure = o.mailer.Send(ctx, message)
	}
	record := models.MailFailure{Recipient: text.EmailKey(plain.To), Kind: string(kind), FailedAt: o.db.Now()}
	err := o.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		if failure == nil {
			return tx.Delete(&record).Error
		}
		record.Reason = fmt.Sprintf("%.300s", text.Flatten(strings.ToValidUTF8(failure.Error(), "")))
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&record).Error
	})
	if failure == nil {
		return nil // The message has gone, and an error would have it sent again.
	}
	return errors.Join(failure, err)
}

// MailFailures is the messages that could not be sent.
type MailFailures struct {
	Latest []models.MailFailure
	Total  int64
}

// MailFailures lists the latest, newest first.
func (s *Service) MailFailures(ctx context.Context, actor access.Actor) (found MailFailures, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return found, err
	}
	err = s.db.Read(ctx).Model(&models.MailFailure{}).Count(&found.Total).
		Order("failed_at DESC, recipient, kind").Limit(failuresShown).Find(&found.Latest).Error
	return found, err
}

// DismissMailFailures stops at the newest that the admin saw, so that one which came since is still shown.
func (s *Service) DismissMailFailures(ctx context.Context, actor access.Actor, through time.Time) (dismissed int64, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		deleted := tx.Where("failed_at <= ?", through.UTC()).Delete(&models.MailFailure{})
		if dismissed = deleted.RowsAffected; dismissed == 0 {
			return deleted.Error
		}
		return audit.Record(tx, "dismiss unsent mail", english.Plural(int(dismissed), "message", ""), "")
	})
	return dismissed, err
}

// PruneMailFailures forgets old failures, and with them their addresses.
func (s *Service) PruneMailFailures(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("failed_at < ?", s.db.Now().Add(-FailuresKeptDays*day)).Delete(&models.MailFailure{}).Error
	})
}
