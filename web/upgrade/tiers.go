package dashboard

import (
	"terse/models"
	"terse/views"
)

func tierViews(tiers []models.Tier, currentID int64) []views.TierView {
	shown := make([]views.TierView, len(tiers))
	for i, tier := range tiers {
		shown[i] = views.TierView{
			Name: tier.Name, Links: int64(tier.MaxLinks), LifetimeDays: tier.LifetimeDays, DetailDays: tier.DetailDays,
			CreateRate: int64(tier.CreateRate), Current: tier.ID == currentID,
			Members: tier.MaxMembers, Domains: tier.MaxDomains, Webhooks: tier.MaxWebhooks,
		}
	}
	return shown
}
