// Package plans holds tiers, and keeps each user's links within the quota and lifetime of theirs.
package plans

import (
	"context"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"terse/app/changes"
	"terse/app/fault"
	"terse/models"
)

const (
	maxDays  = 36_500
	maxCount = 1_000_000_000
)

var tierName = regexp.MustCompile(`^[\pL\pN][\pL\pN _-]{0,39}$`)

// Service applies the tiers.
type Service struct {
	db   *models.DB
	feed *changes.Feed
}

// New returns the service.
func New(db *models.DB, feed *changes.Feed) *Service { return &Service{db: db, feed: feed} }

// TierChanges lists the limits to set. A nil field keeps its value.
type TierChanges struct {
	Links *int
	// Days is 0 for links that never expire.
	Days       *int
	Rate       *int
	DetailDays *int
	Listed     *bool
}

// Tiers lists every tier, from the smallest quota up.
func (s *Service) Tiers(ctx context.Context) (tiers []models.Tier, err error) {
	err = s.db.Read(ctx).Order("max_links, id").Find(&tiers).Error
	return tiers, err
}

// ListedTiers lists the tiers that are shown to the public, from the smallest quota up.
func (s *Service) ListedTiers(ctx context.Context) (tiers []models.Tier, err error) {
	err = s.db.Read(ctx).Where("listed").Order("max_links, id").Find(&tiers).Error
	return tiers, err
}

// FindTier looks a tier up by name, in any case.
func FindTier(db *gorm.DB, name string) (tier models.Tier, err error) {
	err = db.Where("name = ?", strings.ToLower(strings.TrimSpace(name))).Take(&tier).Error
	if !models.Missing(err) {
		return tier, err
	}
	var names []string
	if err := db.Session(&gorm.Session{NewDB: true}).Model(&models.Tier{}).Order("id").Pluck("name", &names).Error; err != nil {
		return tier, err
	}
	return tier, fault.New(fault.Invalid, "There is no tier named %q. The tiers are: %s.", name, strings.Join(names, ", ")).On("tier")
}

// SetTier changes a tier, or makes one that starts from the default tier's limits.
func (s *Service) SetTier(ctx context.Context, name string, edits TierChanges) (tier models.Tier, err error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if !tierName.MatchString(name) {
		return tier, fault.New(fault.Invalid, "A tier's name has 1 to 40 letters, digits, spaces, - or _.").On("name")
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		tier, err = FindTier(tx.Locking(), name)
		if fault.Is(err, fault.Invalid) {
			tier, err = FindTier(tx.DB, models.DefaultTier)
			tier.ID, tier.Name = 0, name
		}
		if err != nil {
			return err
		}
		lifetimeBefore := tier.LifetimeDays
		if err := edits.apply(&tier); err != nil {
			return err
		}
		if tier.ID == 0 {
			return tx.Create(&tier).Error
		}
		if err := tx.Select("*").Updates(&tier).Error; err != nil || tier.LifetimeDays == lifetimeBefore {
			return err
		}
		return s.applyLifetimeToTier(tx, tier)
	})
	return tier, err
}

func (c TierChanges) apply(tier *models.Tier) error {
	for _, limit := range []struct {
		field, label string
		value, into  *int
		least, most  int
	}{
		{"links", "The number of links", c.Links, &tier.MaxLinks, 0, maxCount},
		{"days", "The lifetime in days", c.Days, &tier.LifetimeDays, 0, maxDays},
		{"rate", "The number of creates in 30 seconds", c.Rate, &tier.CreateRate, 1, maxCount},
		{"detail_days", "The days of click detail", c.DetailDays, &tier.DetailDays, 0, maxDays},
	} {
		if limit.value == nil {
			continue
		}
		if *limit.value < limit.least || *limit.value > limit.most {
			return fault.New(fault.Invalid, "%s must be from %d to %d.", limit.label, limit.least, limit.most).On(limit.field)
		}
		*limit.into = *limit.value
	}
	if c.Listed != nil {
		tier.Listed = *c.Listed
	}
	return nil
}
