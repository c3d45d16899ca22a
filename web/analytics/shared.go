package analytics

import (
	"github.com/labstack/echo/v4"

	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showShared(c echo.Context) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
	token := c.Param("token")
	bounds, err := h.Analytics.Shared(c.Request().Context(), token)
	if err != nil {
		return err
	}
	state, err := h.readState(c, reportState{path: paths.SharedStats(token), bounds: bounds, public: true}, layout.BrowserZone(c))
	if err != nil {
		return err
	}
	view, report, refused, err := h.report(c, &state)
	if err != nil {
		return err
	}
	name, about := bounds.Group.Name, "the links with this "+bounds.Group.Facet.Noun()
	if state.aboutOneLink() {
		name, about = report.Link.Short(), "this short link"
	}
	return page.Render(c, refused.Status(), analyticsviews.SharedPage(name, about, view))
}
