// Package accounts makes and changes users, and says who a caller is.
package accounts

import (
	"context"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/admin/dailycounts"
	"terse/app/blocks"
	"terse/app/clicks"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// Service manages accounts.
type Service struct {
	db          *models.DB
	plans       *plans.Service
	blocks      *blocks.Service
	adminEmails []string
}

// New returns the service. People who sign in with one of adminEmails vouched for become admins.
func New(db *models.DB, plans *plans.Service, blocks *blocks.Service, adminEmails []string) *Service {
	return &Service{db: db, plans: plans, blocks: blocks, adminEmails: adminEmails}
}

// Find looks a user up by id, or by an e-mail address that identifies them.
func (s *Service) Find(ctx context.Context, emailOrID string) (*models.User, error) {
	return find(s.db.Read(ctx), emailOrID)
}

func find(db *gorm.DB, emailOrID string) (*models.User, error) {
	if id, err := strconv.ParseInt(emailOrID, 10, 64); err == nil {
		db = db.Where("id = ? AND id <> ?", id, models.PoolOwnerID)
	} else {
		db = db.Where("email_key = ?", strings.ReplaceAll(text.EmailKey(emailOrID), "\x00", " ")) // PostgreSQL cannot compare a NUL.
	}
	var user models.User
	err := db.Take(&user).Error
	if models.Missing(err) {
		return nil, errNoUser(emailOrID)
	}
	return &user, err
}

func errNoUser(emailOrID string) error {
	if strings.Contains(emailOrID, "@") {
		return fault.New(fault.NotFound, "There is no user %q. An account whose address is unverified goes by its id.", emailOrID)
	}
	return fault.New(fault.NotFound, "There is no user %q.", emailOrID)
}

// Namesakes lists the accounts that show an address which nobody vouched for.
func (s *Service) Namesakes(ctx context.Context, actor access.Actor, email string) (ids []int64, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Model(&models.User{}).Where("email_key IS NULL AND lower(email) = lower(?)", email).
		Order("id").Pluck("id", &ids).Error
	return ids, err
}

// Add makes an account for an address that an admin vouches for.
func (s *Service) Add(ctx context.Context, actor access.Actor, email string, changes Changes) (user *models.User, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return user, err
	}
	if email, err = ParseEmail(email); err != nil {
		return nil, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if changes.Admin != nil { // That lock comes before the site's.
			if err := tx.Lock(models.LockAdmins, ""); err != nil {
				return err
			}
		}
		user = &models.User{Email: email, EmailKey: new(text.EmailKey(email))}
		if err := create(tx, user); err != nil {
			return err
		}
		if err := audit.Record(tx, "add user", email, ""); err != nil {
			return err
		}
		return s.change(tx, user, changes)
	})
	if models.Duplicate(err) {
		return nil, fault.New(fault.Conflict, "There is already a user %q.", email).On("email")
	}
	return user, err
}

// Set changes an account.
func (s *Service) Set(ctx context.Context, actor access.Actor, emailOrID string, changes Changes) (user *models.User, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return user, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if user, err = find(tx.DB, emailOrID); err != nil {
			return err
		}
		before := *user
		if err := s.change(tx, user, changes); err != nil {
			return err
		}
		return s.announce(tx, before, *user)
	})
	return user, err
}

// announce tells a user that their tier or their own quota has changed, if either has.
func (s *Service) announce(tx *models.Tx, before, after models.User) error {
	if before.TierID == after.TierID && (Quota{before.LinkLimit}).String() == (Quota{after.LinkLimit}).String() {
		return nil
	}
	var from models.Tier
	if err := tx.Take(&from, before.TierID).Error; err != nil {
		return err
	}
	return s.plans.Announce(tx, after.ID, from)
}

// create stores a user on the default tier, with a workspace of their own.
func create(tx *models.Tx, user *models.User) (err error) {
	// Sharing the site's row waits out a change of purpose, which moves everyone on the default tier.
	if user.TierID, err = models.DefaultTierID(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthShare})); err != nil {
		return err
	}
	if err := tx.Create(user).Error; err != nil {
		return err
	}
	dailycounts.Add(tx, dailycounts.Users, clicks.DayOf(user.CreatedAt), user.ID, 1)
	return GiveWorkspace(tx, user)
}

// Label names a user to admins. An address that nobody vouched for could be anyone's, so it does not stand alone.
func Label(user *models.User) string {
	if user.EmailKey != nil {
		return user.Email
	}
	return strings.TrimSpace(user.Email + " (" + access.Unnamed(user.ID) + ")")
}

// Audit logs an action on a user, if an admin is its author.
func Audit(tx *models.Tx, action string, userID int64, detail string) error {
	var user models.User
	if err := tx.Where("id = ?", userID).Take(&user).Error; err != nil {
		return err
	}
	return audit.Record(tx, action, Label(&user), detail)
}

// ParseEmail accepts a bare address.
func ParseEmail(typed string) (string, error) { return text.Email("email", typed) }
