// Package admin serves the admin console, inside the dashboard's frame.
package admin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/admin/setup"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/blocks"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/reputation"
	"terse/app/site"
	"terse/app/workspaces"
	"terse/auth"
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
	Links      *links.Service
	Moderation *moderation.Service
	Notices    *notices.Service
	Pages      *layout.Pages
	Plans      *plans.Service
	Setup      *setup.Service
	Site       *site.Service
	Workspaces *workspaces.Service
	LoginLinks *auth.LoginLinks
	Passkeys   *auth.Passkeys
	Sessions   *auth.Sessions
	// SessionToken reads the request's session cookie.
	SessionToken func(echo.Context) string
	// Anonymous is nil unless links can be made with no account.
	Anonymous *anonymous.Service
}

// Mount adds the console to the routes of a signed-in user, all behind one guard.
func (h *Handler) Mount(signedIn page.Routes) {
	routes := signedIn.With(h.requireAdmin)
	routes.GET(paths.Admin, h.showOverview)
	routes.GET(paths.Admin+"/", home)
	h.mountUsers(routes)
	h.mountTiers(routes)
	h.mountUpgrades(routes)
	h.mountLinks(routes)
	h.mountBlocklist(routes)
	routes.GET(paths.AdminAudit, h.showAudit)
	h.mountAnonymous(routes)
	h.mountSite(routes)
	h.mountSetup(routes)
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
