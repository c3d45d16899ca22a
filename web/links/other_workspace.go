package dashboard

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

// offerSwitch answers a notice's or a teammate's address for a link in another of the user's workspaces.
func (h *Handler) offerSwitch(c echo.Context, missing error) error {
	linkID := framed.ParseID(c.Param("id"))
	workspace, err := h.Pages.Workspaces.Holding(c.Request().Context(), page.Actor(c).UserID, linkID)
	if fault.Is(err, fault.NotFound) {
		return missing
	}
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusNotFound, views.ElsewherePage(workspace, linkID, page.CSRF(c)))
}
