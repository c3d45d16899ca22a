package plans

import (
	"context"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/internal/fault"
	"terse/models"
)

// DeleteTier deletes a tier that nothing uses.
func (s *Service) DeleteTier(ctx context.Context, actor access.Actor, name string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		// Stronger than tx.Locking: it also waits for, and holds off, any new row that refers to the tier.
		tier, err := existingTier(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), name)
		if err != nil {
			return err
		}
		if err := s.checkUnused(tx.DB, tier); err != nil {
			return err
		}
		// What is left are requests that no longer wait, which no admin can see or decline.
		if err := tx.Where("tier_id = ?", tier.ID).Delete(&models.UpgradeRequest{}).Error; err != nil {
			return err
		}
		if err := tx.Delete(&tier).Error; err != nil {
			return err
		}
		return audit.Record(tx, "delete tier", tier.Name, describe(tier))
	})
}

// CheckDeletable gives the refusal that DeleteTier would give now, and changes nothing.
func (s *Service) CheckDeletable(ctx context.Context, actor access.Actor, name string) error {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return err
	}
	tier, err := existingTier(s.db.Read(ctx), name)
	if err != nil {
		return err
	}
	return s.checkUnused(s.db.Read(ctx), tier)
}

// checkUnused has every reason for which a tier cannot be deleted.
func (s *Service) checkUnused(db *gorm.DB, tier models.Tier) error {
	refuse := func(causes ...string) error {
		return fault.New(fault.Conflict, "The %s tier cannot be deleted, because %s.", tier.Name, english.OxfordWordSeries(causes, "and"))
	}
	switch tier.Name {
	case models.DefaultTier:
		return refuse("it is built in, and new tiers start from it")
	case models.AnonymousTier:
		return refuse("links made with no account are on it")
	}
	if given, err := givenToNewAccounts(db, tier); err != nil {
		return err
	} else if given {
		return refuse("new accounts get it")
	}
	customers := func() *gorm.DB { return db.Table("customers c").Joins("JOIN users u ON u.id = c.user_id") }
	var causes []string
	for _, use := range []struct {
		rows      *gorm.DB
		one, many string
	}{
		{db.Model(&models.User{}).Where("tier_id = ?", tier.ID), "user is on it", "users are on it"},
		{customers().Where("c.tier_id = ?", tier.ID), "subscription is for it", "subscriptions are for it"},
		{
			customers().Where("c.granted_tier_id = ? AND u.tier_id <> c.granted_tier_id", tier.ID),
			"user returns to it when their subscription ends", "users return to it when their subscriptions end",
		},
		{
			customers().Where("c.checkout_tier_id = ? AND c.checkout_ends_at > ? AND c.status = ''", tier.ID, s.db.Now()),
			"checkout for it began in the last 24 hours", "checkouts for it began in the last 24 hours",
		},
		{WaitingRequests(db).Where("r.tier_id = ?", tier.ID), "upgrade request asks for it", "upgrade requests ask for it"},
	} {
		var rows int64
		if err := use.rows.Count(&rows).Error; err != nil {
			return err
		}
		if rows > 0 {
			causes = append(causes, english.Plural(int(rows), use.one, use.many))
		}
	}
	if len(causes) > 0 {
		return refuse(causes...)
	}
	return nil
}
