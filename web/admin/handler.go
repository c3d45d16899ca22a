// Package admin serves the admin console, inside the dashboard's frame.
package admin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/blocks"
	"terse/app/moderation"
	"terse/app/plans"
	"terse/app/reputation"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the console.
type Handler struct {
	Accounts   *accounts.Service
	Admin      *admin.Service
	Billing    *billing.Service
	Blocks     *blocks.Service
	Gate       *reputation.Gate
	Moderation *moderation.Service
	Pages      *layout.Pages
	Plans      *plans.Service
	// Anonymous is nil unless links can be made with no account.
	Anonymous *anonymous.Service
}

// Mount adds the console to the routes of a signed-in user, all behind one guard.
func (h *Handler) Mount(signedIn page.Routes) {
	routes := signedIn.With(requireAdmin)
	routes.GET(paths.Admin, h.showOverview)
	routes.GET(paths.Admin+"/", home)
	h.mountUsers(routes)
	h.mountTiers(routes)
	h.mountUpgrades(routes)
	h.mountLinks(routes)
	h.mountBlocklist(routes)
	routes.GET(paths.AdminAudit, h.showAudit)
	h.mountAnonymous(routes)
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

func (h *Handler) viewer(c echo.Context) (layout.Viewer, error) {
	v, err := h.Pages.Viewer(c, paths.Admin)
	if err == nil {
		v.Frame.Upgrades, err = h.Billing.Waiting(c.Request().Context(), page.Actor(c))
	}
	return v, err
}

func home(c echo.Context) error {
	return c.Redirect(http.StatusSeeOther, paths.Admin)
}

// screen is what a moderation page is drawn from.
type screen struct {
	adminviews.Screen
	viewer layout.Viewer
}

// draw renders a page, with the reason for which its form was refused if there is one.
func (h *Handler) draw(c echo.Context, cause error, content func(screen) templ.Component) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	s := screen{Screen: adminviews.Screen{Frame: v.Frame, Typed: c.FormValue, Problem: refused.Problem}, viewer: v}
	return page.Render(c, refused.Status(), content(s))
}
