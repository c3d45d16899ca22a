package dashboard

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/models"
	"terse/views"
	"terse/web/page"
)

func (h *Handler) upgrade(c echo.Context) error {
	v, err := h.Pages.Viewer(c, views.UpgradeSection)
	if err != nil {
		return err
	}
	tiers, err := h.Plans.Tiers(c.Request().Context())
	if err != nil {
		return err
	}
	own := v.Plan.Tier.ID
	tiers = slices.DeleteFunc(tiers, func(tier models.Tier) bool { return !tier.Listed && tier.ID != own })
	return page.Render(c, http.StatusOK, views.UpgradePage(v.Frame, tierViews(tiers, own)))
}

func tierViews(tiers []models.Tier, currentID int64) []views.TierView {
	shown := make([]views.TierView, len(tiers))
	for i, tier := range tiers {
		shown[i] = views.TierView{
			Name: tier.Name, Links: int64(tier.MaxLinks), LifetimeDays: tier.LifetimeDays, DetailDays: tier.DetailDays,
			CreateRate: int64(tier.CreateRate), Current: tier.ID == currentID,
		}
	}
	return shown
}
