package plans

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// UpgradeAdvice words how someone gets past a limit of a workspace's tier. Only its owner's upgrade does that.
func UpgradeAdvice(role models.Role) string {
	switch role {
	case models.RoleOwner:
		return "upgrade"
	case access.NoAccount:
		return "sign in"
	}
	return "ask the workspace's owner to upgrade"
}

// MoreAdvice is UpgradeAdvice for a count. No upgrade lifts a fixed one: the owner's own quota, or any on the top tier.
func MoreAdvice(role models.Role, fixed bool) string {
	if fixed {
		return "ask an admin for more"
	}
	return UpgradeAdvice(role)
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
