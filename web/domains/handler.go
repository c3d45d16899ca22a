// Package domains serves the pages for custom domains.
package domains

import (
	"github.com/labstack/echo/v4"

	"terse/app/domains"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Domains *domains.Service
	Pages   *layout.Pages
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Domains, func(c echo.Context) error { return h.drawDomains(c, "", nil) })
	routes.POST(paths.Domains, h.addDomain)
	routes.GET(paths.Domains+"/:id", h.showDomain)
	routes.POST(paths.Domains+"/:id", h.editDomain)
	routes.POST(paths.Domains+"/:id/verify", h.verifyDomain)
	routes.POST(paths.Domains+"/:id/remove", h.removeDomain)
}
