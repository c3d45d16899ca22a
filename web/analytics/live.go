package analytics

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/web/page"
)

const seenParam = "seen"

func (h *Handler) pollAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c, paths.Analytics)
	if err != nil {
		return err
	}
	seen := c.QueryParam(seenParam)
	live, err := h.Analytics.Live(c.Request().Context(), state.scope(), state.filter(), seen)
	if err != nil {
		return err
	}
	if live.Version == seen {
		return c.NoContent(http.StatusNoContent)
	}
	return page.Render(c, http.StatusOK, analyticsviews.LatestClicks(state.liveView(live)))
}

func (s reportState) liveView(live analytics.Live) analyticsviews.LiveView {
	poll := s.withoutRange().withoutChart().with(seenParam, live.Version).with(zoneParam, s.now.Location().String())
	return analyticsviews.LiveView{Poll: poll.at(paths.AnalyticsLive).href(), Clicks: s.clickViews(live.Clicks)}
}
