// Package admin serves the admin console, inside the dashboard's frame.
package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/plans"
	"terse/views"
	"terse/views/adminviews"
	"terse/web/framed"
	"terse/web/page"
)

// Handler serves the console.
type Handler struct {
	Pages    *framed.Pages
	Accounts *accounts.Service
	Plans    *plans.Service
}

// Mount adds the console to the routes of a signed-in user, all behind one guard.
func (h *Handler) Mount(signedIn page.Routes) {
	routes := signedIn.With(requireAdmin)
	routes.GET("/admin/", home)
}

func requireAdmin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, err := page.Actor(c).AsAdmin(c.Request().Context())
		if err != nil {
			return err
		}
		c.SetRequest(c.Request().WithContext(ctx))
		return next(c)
	}
}

func (h *Handler) viewer(c echo.Context) (framed.Viewer, error) {
	return h.Pages.Viewer(c, views.AdminSection)
}

func home(c echo.Context) error {
	return c.Redirect(http.StatusSeeOther, string(adminviews.OverviewTab))
}
