package links

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

// offerSwitch answers a notice's or a teammate's address for a link in another of the user's workspaces.
func (h *Handler) offerSwitch(c echo.Context, missing error) error {
	linkID := page.ParseID(c.Param("id"))
	workspace, err := h.Workspaces.Holding(c.Request().Context(), page.Actor(c).UserID, linkID)
	if fault.Is(err, fault.NotFound) {
		return missing
	}
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusNotFound, linkviews.OtherWorkspacePage(layout.WorkspaceView(workspace), linkID, page.CSRF(c)))
}
