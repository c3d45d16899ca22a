package upgrade

import (
	"terse/app/billing"
	"terse/app/plans"
	"terse/models"
	upgradeviews "terse/views/upgrade"
	"terse/web/layout"
)

// TierViews shows tiers with their quotes, and marks the one that has currentID.
func TierViews(tiers []models.Tier, quotes []billing.Quote, currentID int64) []upgradeviews.TierView {
	shown := make([]upgradeviews.TierView, len(tiers))
	for i, tier := range tiers {
		shown[i] = upgradeviews.TierView{
			Name: tier.Name, Price: quotes[i].Price, Period: quotes[i].Period,
			Links: tier.MaxLinks, LinksText: plans.LinksLimit.Format(tier.MaxLinks),
			LifetimeDays: tier.LifetimeDays, DetailDays: tier.DetailDays, CreateRate: layout.Limit(tier.CreateRate), Current: tier.ID == currentID,
			Members: layout.Limit(tier.MaxMembers), Domains: layout.Limit(tier.MaxDomains), Webhooks: layout.Limit(tier.MaxWebhooks),
		}
	}
	return shown
}
