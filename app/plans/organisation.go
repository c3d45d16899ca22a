package plans

import (
	"github.com/dustin/go-humanize/english"

	"terse/app/admin/audit"
	"terse/internal/fault"
	"terse/models"
)

const (
	organisationTier = "organisation"
	premiumTier      = "premium"
)

// StopSelling hides every tier, and returns the organisation's, which it makes with no quota and no end unless there is one.
// Everyone on the former default tier moves to it.
func (s *Service) StopSelling(tx *models.Tx, defaultTierID int64) (unlimited models.Tier, err error) {
	var tiers []models.Tier
	if err := tx.Locking().Order("id").Find(&tiers).Error; err != nil {
		return unlimited, err
	}
	var subscribers int64
	if err := tx.Model(&models.Customer{}).Where("status <> ''").Count(&subscribers).Error; err != nil {
		return unlimited, err
	}
	if subscribers > 0 {
		return unlimited, fault.New(fault.Conflict, "%s still running. Cancel that in Stripe first.",
			english.Plural(int(subscribers), "subscription is", "subscriptions are"))
	}
	var former models.Tier
	for _, tier := range tiers {
		if tier.Name == organisationTier {
			unlimited = tier
		}
		if tier.ID == defaultTierID {
			former = tier
		}
	}
	if unlimited.StripePrice != "" {
		return unlimited, fault.New(fault.Conflict, "There is a tier named %s, which everyone would get, and it is for sale. "+
			"Take its price away first.", organisationTier)
	}
	if unlimited.ID == 0 {
		unlimited, err = addTier(tx, organisationTier, TierChanges{
			Links: new(Unlimited), Days: new(0), Rate: new(200), DetailDays: new(730),
			Members: new(Unlimited), Domains: new(Unlimited), Webhooks: new(Unlimited), Listed: new(false),
		})
		if err != nil {
			return unlimited, err
		}
	}
	if err := tx.Model(&models.Tier{}).Where("listed").Update("listed", false).Error; err != nil {
		return unlimited, err
	}
	if err := s.moveAll(tx, former, unlimited); err != nil {
		return unlimited, err
	}
	return unlimited, tx.Exec("DELETE FROM upgrade_requests").Error
}

// StartSelling shows the free and premium tiers, and returns the free one. Accounts keep the tiers that they have.
func StartSelling(tx *models.Tx) (free models.Tier, err error) {
	if err := tx.Model(&models.Tier{}).Where("name IN (?, ?)", models.DefaultTier, premiumTier).Update("listed", true).Error; err != nil {
		return free, err
	}
	return FindTier(tx.DB, models.DefaultTier)
}

// moveAll is Grant for everyone on a tier, in a few statements.
func (s *Service) moveAll(tx *models.Tx, from, to models.Tier) error {
	owners, err := lockOwners(tx, from.ID)
	if err != nil || owners == 0 || from.ID == to.ID {
		return err
	}
	if err := holdDetail(tx, workspacesOn(tx.DB, from.ID), from, to, s.db.Now()); err != nil {
		return err
	}
	if err := s.changeLifetime(tx, from, to); err != nil {
		return err
	}
	if err := tx.Model(&models.Customer{}).Where("granted_tier_id = ?", from.ID).Update("granted_tier_id", to.ID).Error; err != nil {
		return err
	}
	if err := tx.Model(&models.User{}).Where("tier_id = ?", from.ID).Update("tier_id", to.ID).Error; err != nil {
		return err
	}
	return audit.Record(tx, "change tier", english.Plural(int(owners), "user", ""), from.Name+" → "+to.Name)
}
