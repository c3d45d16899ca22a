package analytics

import (
	"cmp"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showShared(c echo.Context) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
	token := c.Param("token")
	link, err := h.Analytics.Shared(c.Request().Context(), token)
	if err != nil {
		return err
	}
	state, err := h.readState(c, paths.SharedStats(token), link.Scope, layout.BrowserZone(c))
	if err != nil {
		return err
	}
	state = state.forThePublic()
	report, refused, err := h.report(c, &state)
	if err != nil {
		return err
	}
	_, host, _ := strings.Cut(h.Config.BaseURL, "://")
	return page.Render(c, refused.Status(), analyticsviews.SharedPage(cmp.Or(link.Host, host)+"/"+link.Code, report))
}
