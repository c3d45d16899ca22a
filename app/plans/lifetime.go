package plans

import (
	"time"

	"gorm.io/gorm"

	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// ExpiryInForce is the earlier of what the owner asked for and the end of the tier's lifetime.
func ExpiryInForce(tier models.Tier, requested *time.Time, now time.Time) *time.Time {
	end := tier.LifetimeEnd(now)
	if end == nil || (requested != nil && requested.Before(*end)) {
		return requested
	}
	return end
}

// Move puts a user on another tier. Their live links get its lifetime from now, and their click detail is held.
func (s *Service) Move(tx *models.Tx, userID int64, tierName string) (from, to models.Tier, err error) {
	if to, err = FindAccountTier(tx.Locking(), tierName); err != nil {
		return from, to, err
	}
	before, err := loadPlan(tx.Locking(), tx.DB, userID)
	if models.Missing(err) {
		err = fault.New(fault.NotFound, "There is no such user.")
	}
	if err != nil {
		return from, to, err
	}
	from = before.Tier
	if err := tx.Model(&models.User{}).Where("id = ?", userID).Update("tier_id", to.ID).Error; err != nil {
		return from, to, err
	}
	if err := dropMetRequest(tx, userID); err != nil {
		return from, to, err
	}
	if err := holdDetail(tx, ownedWorkspaces(tx.DB, userID), from, to, s.db.Now()); err != nil || to.LifetimeDays == from.LifetimeDays {
		return from, to, err
	}
	s.feed.Publish(tx, invalidation.Owner(userID))
	return from, to, s.applyLifetime(tx, linkquery.OwnedBy(tx.DB, userID), to)
}

// applyToUsers carries an edit of a tier over to everyone on it.
func (s *Service) applyToUsers(tx *models.Tx, before, tier models.Tier) error {
	if owners, err := lockOwners(tx, tier.ID); err != nil || owners == 0 {
		return err
	}
	now := s.db.Now()
	if err := holdDetail(tx, workspacesOn(tx.DB, tier.ID), before, tier, now); err != nil {
		return err
	}
	if err := announceLowering(tx, before, tier, now); err != nil {
		return err
	}
	return s.changeLifetime(tx, before, tier)
}

// changeLifetime gives the links of everyone on one tier the lifetime of another, or of the same one edited, if it differs.
func (s *Service) changeLifetime(tx *models.Tx, from, to models.Tier) error {
	if to.LifetimeDays == from.LifetimeDays {
		return nil
	}
	s.feed.Publish(tx, invalidation.Everything())
	return s.applyLifetime(tx, onTier(tx.DB, from.ID), to)
}

// lockOwners comes before a change to their links. It keeps to the lock order, and holds back creates that would use the old lifetime.
func lockOwners(tx *models.Tx, tierID int64) (owners int64, err error) {
	members := tx.Locking().Model(&models.User{}).Select("id").Where("tier_id = ?", tierID).Order("id")
	err = tx.Table("(?) AS members", members).Count(&owners).Error
	return owners, err
}

// applyLifetime is ExpiryInForce for many links at once. Links that have expired stay expired.
func (s *Service) applyLifetime(tx *models.Tx, links *gorm.DB, tier models.Tier) error {
	tx.Extend()
	tx.Detach()
	now := s.db.Now()
	expiry := gorm.Expr("requested_expiry")
	if end := tier.LifetimeEnd(now); end != nil {
		expiry = gorm.Expr("CASE WHEN requested_expiry < ? THEN requested_expiry ELSE ? END", *end, *end)
	}
	return links.Where(linkquery.Live(now)).UpdateColumn("expires_at", expiry).Error
}

func onTier(db *gorm.DB, tierID int64) *gorm.DB {
	return linkquery.InWorkspaces(db, workspacesOn(db, tierID))
}

func workspacesOn(db *gorm.DB, tierID int64) *gorm.DB {
	return db.Table("workspaces w").Select("w.id").Joins("JOIN users u ON u.id = w.owner_id").Where("u.tier_id = ?", tierID)
}
