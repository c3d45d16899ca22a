package signin

import (
	"github.com/labstack/echo/v4"

	"terse/web/page"
)

// Switch moves the request's session to another of its user's workspaces.
func (h *Handler) Switch(c echo.Context, workspaceID int64) error {
	return h.Sessions.Switch(c.Request().Context(), page.Actor(c), h.cookie(c, sessionCookie), workspaceID)
}
