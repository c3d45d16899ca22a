package layout

import (
	"terse/app/plans"
	"terse/models"
	"terse/views/ui"
)

// Limit is one of a tier's limits as pages show it.
func Limit(most int) ui.Limit { return ui.Limit{Max: int64(most), Unlimited: most >= plans.Unlimited} }

func quotaView(plan plans.Plan, role models.Role) ui.QuotaView {
	fixed := plan.OwnLimit || plan.TopTier // No upgrade would lift the limit.
	return ui.QuotaView{
		Tier: plan.Tier.Name, Used: int64(plan.Used), Limit: Limit(plan.Limit), TopTier: plan.TopTier,
		UpgradeHelps: role == models.RoleOwner && !fixed, Advice: plans.MoreAdvice(role, fixed),
	}
}
