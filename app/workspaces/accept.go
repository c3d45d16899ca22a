package workspaces

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
	"terse/paths"
)

var errSpent = fault.New(fault.Gone,
	"This invitation has been used, has expired or was withdrawn. Ask the workspace's owner for a new one.")

// Offer is an invitation as one user sees it.
type Offer struct {
	models.Invitation
	Workspace string
	Owner     Person
	// Belongs means that the user is already in the workspace.
	Belongs bool
	// Vouches means that it was opened by the link in its mail, which only the holder of its address has seen.
	Vouches bool
	// AddressTaken means that an account has that address. It is looked up only if the offer Vouches.
	AddressTaken bool
}

// Offer reads an invitation without spending it, since mail scanners open links too. The user is 0 for someone who has no account.
func (s *Service) Offer(ctx context.Context, userID int64, token string) (offer Offer, err error) {
	err = s.db.Snapshot(ctx, func(view *gorm.DB) error {
		offer, err = s.offer(view, userID, token)
		return err
	})
	return offer, err
}

func (s *Service) offer(db *gorm.DB, userID int64, token string) (Offer, error) {
	hash := models.HashToken(token)
	offer, err := s.offerWhere(db, userID, gorm.Expr("(token_hash = ? OR mailed_hash = ?)", hash, hash))
	if offer.Vouches = bytes.Equal(offer.MailedHash, hash); err != nil || !offer.Vouches {
		return offer, err
	}
	err = db.Raw("SELECT EXISTS (SELECT 1 FROM users WHERE email_key = ?)", text.EmailKey(offer.Email)).Scan(&offer.AddressTaken).Error
	return offer, err
}

func (s *Service) offerWhere(db *gorm.DB, userID int64, which clause.Expr) (offer Offer, err error) {
	if err = pending(db, s.db.Now()).Where(which).Order("id DESC").Take(&offer.Invitation).Error; models.Missing(err) {
		return offer, errSpent
	}
	if err != nil {
		return offer, err
	}
	var workspace models.Workspace
	if err := db.Where("id = ?", offer.WorkspaceID).Take(&workspace).Error; err != nil {
		return offer, err
	}
	var owner models.User
	if err := db.Select("suspended_at").Where("id = ?", workspace.OwnerID).Take(&owner).Error; err != nil {
		return offer, err
	}
	if owner.SuspendedAt != nil {
		return offer, fault.New(fault.Gone, "This invitation cannot be accepted at present. Ask the workspace's owner about it.")
	}
	var present []Person
	err = people(db, workspace.ID).Where("u.id IN (?, ?)", workspace.OwnerID, userID).Find(&present).Error
	for _, person := range present {
		offer.Belongs = offer.Belongs || person.UserID == userID
		if person.Role == models.RoleOwner {
			offer.Owner = person
		}
	}
	offer.Workspace = workspace.Name
	return offer, err
}

// Accept spends an invitation. Someone who already belongs keeps their role, and leaves it unspent.
func (s *Service) Accept(ctx context.Context, actor access.Actor, token string) (offer Offer, err error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return offer, err
	}
	if offer, err = s.Offer(ctx, actor.UserID, token); err != nil {
		return offer, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if _, err := lock(tx, offer.WorkspaceID); err != nil {
			return err
		}
		// Whoever held the lock before may have spent it.
		if offer, err = s.offer(tx.DB, actor.UserID, token); err != nil || offer.Belongs {
			return err
		}
		return join(tx, offer, actor.UserID)
	})
	return offer, err
}

func join(tx *models.Tx, offer Offer, userID int64) error {
	_, free, err := freePlaces(tx, offer.WorkspaceID)
	if err != nil {
		return err
	}
	if free < 1 {
		return fault.New(fault.QuotaExceeded,
			"This workspace has as many people as its tier allows. Ask its owner to make room, then open the invitation again.")
	}
	// The owner's account may have been closed during the wait for their row.
	if spent := tx.Where("id = ?", offer.ID).Delete(&models.Invitation{}); spent.RowsAffected == 0 {
		return cmp.Or[error](spent.Error, errSpent)
	}
	// A key that was being made during an earlier removal must not come to life.
	if err := heldBy(tx, offer.WorkspaceID, userID).Delete(&models.APIKey{}).Error; err != nil {
		return err
	}
	// Another invitation to their address would hold a second place, and let them back in after a removal.
	err = tx.Where("workspace_id = ? AND lower(email) = (SELECT lower(email_key) FROM users WHERE id = ?)", offer.WorkspaceID, userID).
		Delete(&models.Invitation{}).Error
	if err != nil {
		return err
	}
	if err := tx.Create(&models.Member{WorkspaceID: offer.WorkspaceID, UserID: userID, Role: offer.Role}).Error; err != nil {
		return err
	}
	joined, err := member(tx.DB, offer.WorkspaceID, userID)
	if err != nil {
		return err
	}
	return notices.Send(tx, models.Notice{
		UserID: offer.Owner.UserID, Title: fmt.Sprintf("%s joined “%s”", joined.Label(), offer.Workspace), Path: paths.Workspaces,
		Body: fmt.Sprintf("They accepted an invitation with the role of %s.", offer.Role),
	})
}
