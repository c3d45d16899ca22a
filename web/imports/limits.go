package imports

import (
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/app/plans"
	"terse/models"
	"terse/paths"
	importviews "terse/views/imports"
	"terse/views/ui"
	"terse/web/layout"
)

// endingListed bounds the page. A file may have 200,000 such links.
const endingListed = 200

// limitsView says what the quota and the lifetime would do to a file, and finds a tier on which they would do nothing.
func (h *Handler) limitsView(c echo.Context, v layout.Viewer, imp *importexport.Import, forecast *importexport.Forecast) (
	importviews.LimitsView, error,
) {
	plan, untried := v.Plan, imp.Total-forecast.Rows
	room, wanted := max(plan.Limit-plan.Used, 0), len(forecast.New)+untried
	view := importviews.LimitsView{
		Quota: v.Frame.Quota, Room: int64(room), Stopped: int64(max(wanted-room, 0)), Estimated: untried > 0,
		LifetimeDays: plan.Tier.LifetimeDays,
	}
	if room < len(forecast.New) {
		view.FirstStopped = forecast.New[room].Row
	}
	if end := plan.Tier.LifetimeEnd(v.Now); end != nil {
		view.End = v.Moment(*end)
	}
	for _, link := range forecast.New[:min(room, len(forecast.New))] {
		if !link.GetsEnd {
			continue
		}
		if view.Ending++; len(view.EndingLinks) < endingListed {
			view.EndingLinks = append(view.EndingLinks, importviews.EndingLink{
				Row: link.Row, ShortURL: ui.BareURL(link.ShortURL), Destination: link.Destination,
			})
		}
	}
	view.MoreEnding = untried > 0 && room > len(forecast.New) && plan.Tier.LifetimeDays > 0
	if v.Admin {
		view.OwnersPage = paths.AdminUser(plan.OwnerID)
	}
	tiers, err := h.Plans.ListedTiers(c.Request().Context())
	fits := func(tier models.Tier) bool {
		limit := tier.MaxLinks
		if plan.OwnLimit {
			limit = plan.Limit
		}
		return plans.Offered(tier, plan.Tier) && limit >= plan.Used+wanted && (tier.LifetimeDays == 0 || view.Ending == 0)
	}
	if i := slices.IndexFunc(tiers, fits); i >= 0 {
		view.Tier = tiers[i].Name
	}
	return view, err
}
