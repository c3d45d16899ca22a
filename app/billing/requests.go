package billing

import (
	"context"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/internal/text"
	"terse/models"
)

// MaxNote is the most characters in a request's note.
const MaxNote = 300

// Request is an upgrade request as an admin sees it.
type Request struct {
	ID, UserID        int64
	Email             string
	CurrentTier, Tier string
	Note              string
	CreatedAt         time.Time
}

// Ask records the user's wish for a tier. It replaces an earlier one under a new id, so an admin grants only what they have read.
func (s *Service) Ask(ctx context.Context, actor access.Actor, tierName, note string) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	tier, err := s.upgradeTo(ctx, actor.UserID, tierName)
	if err != nil {
		return err
	}
	if s.ForSale(tier) {
		return fault.New(fault.Conflict, "The %s tier is for sale. Use its Upgrade button.", tier.Name)
	}
	if note, err = text.Line("note", "A note", note, MaxNote); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := holdTier(tx, tier.ID); err != nil {
			return err
		}
		if err := tx.Locking().Take(&models.User{}, actor.UserID).Error; err != nil {
			return err
		}
		if err := tx.Where("user_id = ?", actor.UserID).Delete(&models.UpgradeRequest{}).Error; err != nil {
			return err
		}
		return tx.Create(&models.UpgradeRequest{UserID: actor.UserID, TierID: tier.ID, Note: note}).Error
	})
}

// Requests lists those that wait for a decision, newest first.
func (s *Service) Requests(ctx context.Context, actor access.Actor, window paging.Window) (paging.Page[Request], error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return paging.Page[Request]{}, err
	}
	query := plans.WaitingRequests(s.db.Read(ctx)).
		Select("r.id, r.user_id, u.email, held.name AS current_tier, wanted.name AS tier, r.note, r.created_at")
	return paging.Read(query, "r.id", window, func(request Request) int64 { return request.ID })
}

// Waiting counts the Requests.
func (s *Service) Waiting(ctx context.Context, actor access.Actor) (count int64, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return count, err
	}
	err = plans.WaitingRequests(s.db.Read(ctx)).Count(&count).Error
	return count, err
}

// Grant puts the user on the tier that they asked for.
func (s *Service) Grant(ctx context.Context, actor access.Actor, requestID int64) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.decide(ctx, requestID, func(tx *models.Tx, userID int64, tier models.Tier) error {
		from, _, err := s.plans.Grant(tx, userID, tier.Name)
		if err != nil {
			return err
		}
		if err := accounts.Audit(tx, "grant upgrade", userID, from.Name+" → "+tier.Name); err != nil {
			return err
		}
		return s.plans.Announce(tx, userID, from)
	})
}

// Decline tells the user no.
func (s *Service) Decline(ctx context.Context, actor access.Actor, requestID int64) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.decide(ctx, requestID, func(tx *models.Tx, userID int64, tier models.Tier) error {
		if err := accounts.Audit(tx, "decline upgrade", userID, tier.Name); err != nil {
			return err
		}
		return tell(tx, userID, "Your request for the "+tier.Name+" tier was declined", "Your tier and your links are as they were.")
	})
}

// decide takes a request that still waits once its tier and its user are locked, so that a grant is always a step up.
func (s *Service) decide(ctx context.Context, requestID int64, outcome func(tx *models.Tx, userID int64, tier models.Tier) error) error {
	err := s.db.Write(ctx, func(tx *models.Tx) error {
		var request models.UpgradeRequest
		var tier models.Tier
		if err := tx.Where("id = ?", requestID).Take(&request).Error; err != nil {
			return err
		}
		if err := tx.Locking().Take(&tier, request.TierID).Error; err != nil {
			return err
		}
		if err := tx.Locking().Take(&models.User{}, request.UserID).Error; err != nil {
			return err
		}
		if err := plans.WaitingRequests(tx.DB).Select("r.id").Where("r.id = ?", requestID).Take(&Request{}).Error; err != nil {
			return err
		}
		if err := tx.Delete(&request).Error; err != nil {
			return err
		}
		return outcome(tx, request.UserID, tier)
	})
	if models.Missing(err) {
		return fault.New(fault.NotFound, "There is no such request. It may have been decided, replaced, or overtaken by a change of tier.")
	}
	return err
}
