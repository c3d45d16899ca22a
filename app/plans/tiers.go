// Package plans holds tiers, and keeps each user's links within the quota and lifetime of theirs.
package plans

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/invalidation"
	"terse/internal/fault"
	"terse/models"
)

// maxTierName is checked outside the pattern, where a count would copy the Unicode tables for each place.
const maxTierName = 40

var tierName = regexp.MustCompile(`^[\pL\pN][\pL\pN _-]*$`)

// Service applies the tiers.
type Service struct {
	db   *models.DB
	feed *invalidation.Feed
}

// New returns the service.
func New(db *models.DB, feed *invalidation.Feed) *Service { return &Service{db: db, feed: feed} }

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
	// Without a session of its own, the miss would stay on a locking handle and fail the next query.
	err = db.Session(&gorm.Session{}).Where("name = ?", foldName(name)).Take(&tier).Error
	if !models.Missing(err) {
		return tier, err
	}
	var names []string
	if err := db.Session(&gorm.Session{NewDB: true}).Model(&models.Tier{}).Order("id").Pluck("name", &names).Error; err != nil {
		return tier, err
	}
	return tier, fault.New(fault.Invalid, "There is no tier named %q. The tiers are: %s.", name, strings.Join(names, ", ")).On("tier")
}

// FindAccountTier is FindTier for a tier that an account is to be on.
func FindAccountTier(db *gorm.DB, name string) (models.Tier, error) {
	tier, err := FindTier(db, name)
	if err == nil && tier.Name == models.AnonymousTier {
		err = fault.New(fault.Invalid, "The anonymous tier is for callers with no account. Choose another.").On("tier")
	}
	return tier, err
}

// existingTier is FindTier for a tier that is the subject of a request, and not one of its inputs.
func existingTier(db *gorm.DB, name string) (models.Tier, error) {
	tier, err := FindTier(db, name)
	if fault.Is(err, fault.Invalid) {
		return tier, fault.New(fault.NotFound, "There is no tier named %q.", name)
	}
	return tier, err
}

// SetTier changes a tier, or makes one as AddTier does. Any checks see the tier under its lock, and may refuse.
func (s *Service) SetTier(
	ctx context.Context, actor access.Actor, name string, edits TierChanges, checks ...func(current models.Tier) error,
) (tier models.Tier, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return tier, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		before, err := FindTier(tx.Locking(), name)
		if fault.Is(err, fault.Invalid) {
			tier, err = addTier(tx, name, edits)
			return err
		}
		if err != nil {
			return err
		}
		for _, check := range checks {
			if err := check(before); err != nil {
				return err
			}
		}
		if tier, err = edits.applied(before); err != nil || tier == before {
			return err
		}
		if err := checkSaleable(tx.DB, tier); err != nil {
			return err
		}
		if err := audit.Record(tx, "edit tier", tier.Name, strings.Join(differences(before, tier), "; ")); err != nil {
			return err
		}
		if err := tx.Select("*").Updates(&tier).Error; err != nil {
			return err
		}
		return s.applyToUsers(tx, before, tier)
	})
	return tier, err
}

// AddTier makes a tier that starts from the default tier's limits.
func (s *Service) AddTier(ctx context.Context, actor access.Actor, name string, edits TierChanges) (tier models.Tier, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return tier, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		tier, err = addTier(tx, name, edits)
		return err
	})
	return tier, err
}

func addTier(tx *models.Tx, name string, edits TierChanges) (tier models.Tier, err error) {
	if name = foldName(name); utf8.RuneCountInString(name) > maxTierName || !tierName.MatchString(name) {
		return tier, fault.New(fault.Invalid, "A tier's name has 1 to %d letters, digits, spaces, - or _.", maxTierName).On("name")
	}
	if name == models.AnonymousTier {
		return tier, fault.New(fault.Invalid, "That name is kept for the tier that TERSE_ANONYMOUS makes. Choose another.").On("name")
	}
	if tier, err = FindTier(tx.DB, models.DefaultTier); err != nil {
		return tier, err
	}
	tier.ID, tier.Name = 0, name
	if tier, err = edits.applied(tier); err != nil {
		return tier, err
	}
	if err := checkSaleable(tx.DB, tier); err != nil {
		return tier, err
	}
	if err = tx.Create(&tier).Error; models.Duplicate(err) {
		return tier, fault.New(fault.Conflict, "There is already a tier named %q.", name).On("name")
	}
	if err != nil {
		return tier, err
	}
	return tier, audit.Record(tx, "add tier", name, describe(tier))
}

// describe words a whole tier for the audit log.
func describe(tier models.Tier) string {
	values := make([]string, len(Limits))
	for i, limit := range Limits {
		values[i] = limit.Label + ": " + limit.Of(tier)
	}
	if tier.StripePrice != "" {
		values = append(values, "Price: "+tier.StripePrice)
	}
	if tier.PriceText != "" {
		values = append(values, "Price text: "+tier.PriceText)
	}
	return strings.Join(values, "; ")
}

// foldName also replaces the bytes that PostgreSQL cannot compare, with a character that no name has.
func foldName(typed string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "\x00", "\uFFFD")
}
