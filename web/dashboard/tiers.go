package dashboard

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/models"
	"terse/views"
	"terse/web/page"
)

func (h *Handler) landing(c echo.Context) error {
	ctx := c.Request().Context()
	tiers, err := h.Plans.ListedTiers(ctx)
	if err != nil {
		return err
	}
	view := views.LandingView{Host: h.Config.Public().Host, Tiers: tierViews(tiers, 0)}
	_, view.SignedIn = auth.ActorFrom(ctx)
	for _, provider := range h.Providers {
		view.Providers = append(view.Providers, views.LoginProvider{Name: provider.Name, Href: provider.StartURL})
	}
	return page.Render(c, http.StatusOK, views.LandingPage(view))
}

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
