package analytics

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) pollAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c)
	if err != nil {
		return err
	}
	seen := c.QueryParam("seen")
	live, err := h.Analytics.Live(c.Request().Context(), state.scope, seen)
	if err != nil {
		return err
	}
	if live.Version == seen {
		return c.NoContent(http.StatusNoContent)
	}
	return page.Render(c, http.StatusOK, analyticsviews.LatestClicks(state.liveView(live)))
}

func (s reportState) liveView(live analytics.Live) analyticsviews.LiveView {
	view := analyticsviews.LiveView{
		Poll: s.scoped(paths.AnalyticsLive, url.Values{"seen": {live.Version}, zoneParam: {s.now.Location().String()}}),
	}
	for _, click := range live.Clicks {
		shown := analyticsviews.ClickView{
			When:    ui.Moment{At: click.At.In(s.now.Location()), Now: s.now},
			Country: labelOf(clicks.Country, click.Profile[clicks.Country]), Referrer: click.Profile[clicks.Referrer],
			Browser: click.Profile[clicks.Browser], System: click.Profile[clicks.System],
		}
		if s.scope.LinkID == 0 {
			shown.Link = click.Code
		}
		view.Clicks = append(view.Clicks, shown)
	}
	return view
}
