package signin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/paths"
	"terse/web/page"
)

// Switch moves the request's session to another of its user's workspaces.
func (h *Handler) Switch(c echo.Context, workspaceID int64) error {
	return h.Sessions.Switch(c.Request().Context(), page.Actor(c), h.cookie(c, sessionCookie), workspaceID)
}

// endLook is outside the console, so that it works for someone who is no longer let in there.
func (h *Handler) endLook(c echo.Context) error {
	if err := h.Sessions.EndLook(c.Request().Context(), h.cookie(c, sessionCookie)); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.AdminUsers)
}
