// Package upgrade serves the page of tiers, from which a user buys one or asks for one.
package upgrade

import (
	"github.com/labstack/echo/v4"

	"terse/app/billing"
	"terse/app/plans"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Billing *billing.Service
	Plans   *plans.Service
	Pages   *layout.Pages
}

// Mount adds routes that concern the user's own account, whichever workspace they are in.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Upgrade, func(c echo.Context) error { return h.drawUpgrade(c, nil) })
	routes.POST(paths.Upgrade+"/request", h.askForUpgrade)
	if h.Billing.Selling() {
		routes.POST(paths.Upgrade+"/checkout", h.checkOut)
		routes.POST(paths.Upgrade+"/portal", h.openPortal)
		routes.GET(paths.CheckoutReturn, h.returnFromStripe)
	}
}
