package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	adminviews "terse/views/admin"
	"terse/web/page"
)

func (h *Handler) requireAdmin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if page.Actor(c).NeedsPasskey && c.Request().Method == http.MethodGet {
			return h.askForPasskey(c)
		}
		ctx, err := page.Actor(c).AsAdmin(c.Request().Context())
		if err != nil {
			return err
		}
		c.SetRequest(c.Request().WithContext(ctx))
		return next(c)
	}
}

func (h *Handler) askForPasskey(c echo.Context) error {
	held, err := h.Passkeys.List(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusForbidden, adminviews.PasskeyGate(adminviews.PasskeyGateView{
		CSRF: page.CSRF(c), Next: c.Request().URL.RequestURI(), HasPasskey: len(held) > 0, Obstacle: h.passkeyObstacle(),
	}))
}

func (h *Handler) passkeyObstacle() string {
	if err := h.Site.PasskeyObstacle(); err != nil {
		return err.Error()
	}
	return ""
}
