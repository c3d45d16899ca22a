package plans

import (
	"context"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/models"
)

// Usage is a tier with the users on it, and their links that hold a slot.
type Usage struct {
	models.Tier
	Users, Links int64
}

// Impact is what a change to a tier would do.
type Impact struct {
	// Usage has the tier as it would be.
	Usage
	Differences []string
	// OverQuota counts the users who would have more links than they may. They keep them, but cannot add any.
	OverQuota int64
	// EndSooner counts the live links whose expiry would come forward.
	EndSooner int64
}

// Usages lists every tier, from the smallest quota up. It reads the users' counts, and no links.
func (s *Service) Usages(ctx context.Context, actor access.Actor) (all []Usage, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return all, err
	}
	err = usages(s.db.Read(ctx)).Order("t.max_links, t.id").Find(&all).Error
	return all, err
}

func usages(db *gorm.DB) *gorm.DB {
	return db.Table("tiers t").Joins("LEFT JOIN users u ON u.tier_id = t.id").Group("t.id").
		Select("t.*, count(nullif(u.id, ?)) AS users, CAST(coalesce(sum(u.url_count), 0) AS BIGINT) AS links", models.PoolOwnerID)
}

// Tier returns the tier of that name.
func (s *Service) Tier(ctx context.Context, name string) (models.Tier, error) {
	return existingTier(s.db.Read(ctx), name)
}

// Preview says what SetTier would do to a tier that exists, and changes nothing.
func (s *Service) Preview(ctx context.Context, actor access.Actor, name string, edits TierChanges) (impact Impact, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return impact, err
	}
	before, err := s.Tier(ctx, name)
	if err != nil {
		return impact, err
	}
	after, err := edits.applied(before)
	if err != nil {
		return impact, err
	}
	db := s.db.Read(ctx)
	if err := checkSaleable(db, after); err != nil {
		return impact, err
	}
	if err := usages(db).Where("t.id = ?", before.ID).Take(&impact.Usage).Error; err != nil {
		return impact, err
	}
	impact.Tier, impact.Differences = after, differences(before, after)
	err = db.Model(&models.User{}).Where("tier_id = ? AND link_limit IS NULL AND url_count > ?", after.ID, after.MaxLinks).
		Count(&impact.OverQuota).Error
	if end := after.LifetimeEnd(s.db.Now()); err == nil && end != nil && after.LifetimeDays != before.LifetimeDays {
		err = onTier(db, after.ID).Where(linkquery.Live(*end)).Count(&impact.EndSooner).Error
	}
	return impact, err
}
