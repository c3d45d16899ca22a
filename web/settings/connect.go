package settings

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/web/page"
)

func (h *Handler) showConnect(c echo.Context) error {
	v, err := h.Pages.Viewer(c, paths.Settings)
	if err != nil {
		return err
	}
	view := settingsviews.ConnectView{Frame: v.Frame, BaseURL: h.Config.BaseURL}
	for _, host := range h.Pages.Hosts.Of(v.WorkspaceID) {
		view.Origins = append(view.Origins, h.Pages.Hosts.Origin(host))
	}
	return page.Render(c, http.StatusOK, settingsviews.ConnectPage(view))
}
