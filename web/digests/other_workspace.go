package digests

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/paths"
	digestviews "terse/views/digests"
	"terse/web/layout"
	"terse/web/page"
)

// OfferSwitch answers a letter's link to a report of another of the user's workspaces. It goes before page.RequireRole,
// which would only refuse.
func (h *Handler) OfferSwitch(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Path() != paths.Analytics {
			return next(c)
		}
		actor, wanted := page.Actor(c), page.ParseID(c.QueryParam(paths.WorkspaceParam))
		if actor.UserID == 0 || actor.Looking || wanted == 0 || wanted == actor.WorkspaceID {
			return next(c)
		}
		workspace, err := h.Workspaces.Find(c.Request().Context(), actor.UserID, wanted)
		if fault.Is(err, fault.NotFound) {
			return next(c)
		} else if err != nil {
			return err
		}
		return page.Render(c, http.StatusConflict, digestviews.OtherWorkspacePage(layout.WorkspaceView(workspace), c.QueryString(), page.CSRF(c)))
	}
}
