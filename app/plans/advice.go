package plans

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// MoreAdvice words how someone gets past a limit of a workspace's tier. Only its owner's upgrade does that, and none lifts
// a fixed one: the owner's own quota, any on the top tier, or any on a site that sells nothing.
func MoreAdvice(role models.Role, fixed bool) string {
	switch {
	case role == access.NoAccount:
		return "sign in"
	case fixed:
		return "ask an admin for more"
	case role == models.RoleOwner:
		return "upgrade"
	}
	return "ask the workspace's owner to upgrade"
}

// Offered reports whether a tier is public, and a step up from the one held.
func Offered(tier, held models.Tier) bool {
	return tier.Listed && tier.Name != models.DefaultTier && Outranks(tier, held)
}

// IsTop reports whether no tier is Offered to those on this one.
func IsTop(db *gorm.DB, held models.Tier) (bool, error) {
	var tiers []models.Tier
	err := db.Find(&tiers).Error
	return !slices.ContainsFunc(tiers, func(tier models.Tier) bool { return Offered(tier, held) }), err
}

// OverLimit refuses an owner one more of what their tier counts. It ends the sentence with how they get more.
func OverLimit(db *gorm.DB, tier models.Tier, format string, args ...any) error {
	top, err := IsTop(db, tier)
	if err != nil {
		return err
	}
	return fault.New(fault.QuotaExceeded, "%s, or %s.", fmt.Sprintf(format, args...), MoreAdvice(models.RoleOwner, top))
}

// NotInTier refuses an owner a feature that their tier lacks, such as "webhooks".
func NotInTier(db *gorm.DB, tier models.Tier, feature string) error {
	top, err := IsTop(db, tier)
	if err != nil {
		return err
	}
	if top {
		return fault.New(fault.QuotaExceeded, "The %s tier has no %s. Ask an admin for them.", tier.Name, feature)
	}
	return fault.New(fault.QuotaExceeded, "The %s tier has no %s. Upgrade to use them.", tier.Name, feature)
}
