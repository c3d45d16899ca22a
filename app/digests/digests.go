// Package digests mails a workspace's figures, each week or month, to the members who ask for them.
package digests

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/analytics"
	"terse/app/notices"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/models"
)

// Why a user cannot be sent a digest.
var (
	ErrNotMember   = fault.New(fault.Forbidden, "Only a member of this workspace can get its digest.")
	ErrNoMail      = fault.New(fault.Conflict, "This site sends no e-mail, because its operator has not set up a mail server.")
	ErrUnconfirmed = fault.New(fault.Conflict, "Your account has no confirmed address, and so gets no e-mail.")
	errSuspended   = fault.New(fault.Forbidden, "This account is suspended.")
)

// Service keeps the subscriptions, and sends their letters.
type Service struct {
	db        *models.DB
	analytics *analytics.Service
	// outbox is nil if there is no SMTP server.
	outbox  *notices.Outbox
	baseURL string
}

// New returns the service.
func New(db *models.DB, analytics *analytics.Service, outbox *notices.Outbox, baseURL string) *Service {
	return &Service{db: db, analytics: analytics, outbox: outbox, baseURL: baseURL}
}

// Subscription is a user's digest of one workspace.
type Subscription struct {
	Frequency models.Frequency
	Email     string
	Zone      *time.Location
	// NextAt is nil if no letter is coming.
	NextAt *time.Time
	// Obstacle is why none can be sent, or nil.
	Obstacle *fault.Error
}

// reader is a user in a workspace, with their digest. That has no ID if they have never asked for one.
type reader struct {
	user      models.User
	workspace models.Workspace
	member    bool
	digest    models.Digest
}

func findReader(db *gorm.DB, userID, workspaceID int64) (r reader, err error) {
	if err := cmp.Or(db.Where("id = ?", userID).Take(&r.user).Error, db.Where("id = ?", workspaceID).Take(&r.workspace).Error); err != nil {
		return r, err
	}
	const theirs = "user_id = ? AND workspace_id = ?"
	var memberships int64
	if err := db.Model(&models.Member{}).Where(theirs, userID, workspaceID).Count(&memberships).Error; err != nil {
		return r, err
	}
	r.member = memberships > 0 || r.workspace.OwnerID == userID
	if err := db.Where(theirs, userID, workspaceID).Limit(1).Find(&r.digest).Error; err != nil || r.digest.ID != 0 {
		return r, err
	}
	r.digest = models.Digest{UserID: userID, WorkspaceID: workspaceID, Frequency: models.DigestOff}
	return r, nil
}

func (r reader) zone() *time.Location {
	if zone, err := dates.Zone(cmp.Or(r.user.TimeZone, r.digest.BrowserZone)); err == nil {
		return zone
	}
	return time.UTC
}

// dueAt is when the next letter goes, or nil if the digest is off.
func (r reader) dueAt(now time.Time) *time.Time {
	if r.digest.Frequency == models.DigestOff {
		return nil
	}
	return new(nextPeriod(r.digest, now, r.zone()).sendAt(r.zone()))
}

func (s *Service) obstacle(r reader) *fault.Error {
	switch {
	case !r.member:
		return ErrNotMember
	case s.outbox == nil:
		return ErrNoMail
	case r.user.EmailKey == nil: // Any other address is only text that someone typed, and may be a stranger's.
		return ErrUnconfirmed
	case r.user.SuspendedAt != nil:
		return errSuspended
	}
	return nil
}

// Get returns the actor's digest of the workspace that they are in.
func (s *Service) Get(ctx context.Context, actor access.Actor) (Subscription, error) {
	r, err := findReader(s.db.Read(ctx), actor.UserID, actor.WorkspaceID)
	if err != nil {
		return Subscription{}, err
	}
	found := Subscription{Frequency: r.digest.Frequency, Email: r.user.Email, Zone: r.zone(), Obstacle: s.obstacle(r)}
	if found.Obstacle == nil {
		found.NextAt = r.dueAt(s.db.Now())
	}
	if found.NextAt != nil && r.digest.Failures > 0 && r.digest.DueAt != nil {
		found.NextAt = new(r.digest.DueAt.UTC())
	}
	return found, nil
}

// Choice is a change to a digest.
type Choice struct {
	Frequency models.Frequency
	// BrowserZone is nil for a caller with no browser.
	BrowserZone *time.Location
	// Check, if given, sees the frequency that is saved under the lock, and may refuse.
	Check func(current models.Frequency) error
}

// Set changes the actor's digest of the workspace that they are in. The first letter covers the period that is running.
func (s *Service) Set(ctx context.Context, actor access.Actor, choice Choice) (changed bool, err error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return false, err
	}
	if f := choice.Frequency; f != models.DigestOff && f != models.DigestWeekly && f != models.DigestMonthly {
		return false, fault.New(fault.Invalid, "Choose off, weekly or monthly.").On("frequency")
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		r, err := lockReader(tx, actor.UserID, actor.WorkspaceID)
		if err != nil {
			return err
		}
		if choice.Check != nil {
			if err := choice.Check(r.digest.Frequency); err != nil {
				return err
			}
		}
		if changed = choice.Frequency != r.digest.Frequency; !changed {
			return nil
		}
		if obstacle := s.obstacle(r); obstacle != nil && choice.Frequency != models.DigestOff {
			return obstacle
		}
		if choice.BrowserZone != nil {
			r.digest.BrowserZone = choice.BrowserZone.String()
		}
		now := s.db.Now()
		r.digest.Frequency = choice.Frequency
		r.oweNothingBefore(dates.Of(now, r.zone()))
		r.digest.DueAt = r.dueAt(now)
		if r.digest.ID == 0 {
			r.digest.Token, r.digest.LeasedUntil = rand.Text(), now
			return tx.Create(&r.digest).Error
		}
		return tx.Select("frequency", "browser_zone", "owed_from", "due_at", "failures").Updates(&r.digest).Error
	})
	return changed, err
}

// lockReader holds the workspace, as removing a member does, so that a digest cannot slip in behind that. It holds the
// user for their zone, and the digest against its link.
func lockReader(tx *models.Tx, userID, workspaceID int64) (reader, error) {
	err := cmp.Or(
		tx.Locking().Select("id").Where("id = ?", workspaceID).Take(&models.Workspace{}).Error,
		tx.LockUser(userID),
		tx.Locking().Select("id").Where("user_id = ? AND workspace_id = ?", userID, workspaceID).Find(&[]models.Digest{}).Error,
	)
	if models.Missing(err) {
		return reader{}, ErrNotMember
	} else if err != nil {
		return reader{}, err
	}
	return findReader(tx.DB, userID, workspaceID)
}

// oweNothingBefore never goes back, so no change of zone or frequency has a period sent again.
func (r *reader) oweNothingBefore(date time.Time) {
	if r.digest.Failures = 0; date.After(r.digest.OwedFrom) {
		r.digest.OwedFrom = date
	}
}
