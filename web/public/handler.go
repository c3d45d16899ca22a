// Package public serves the landing page, with its box that shortens a link for someone with no account.
package public

import (
	"net/http"
	"time"

	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/config"
	"terse/app/plans"
	"terse/app/site"
	"terse/auth"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Plans   *plans.Service
	Billing *billing.Service
	Site    *site.Service
	// Anonymous is nil unless links can be made with no account.
	Anonymous *anonymous.Service
	Providers auth.Providers
	Pages     *layout.Pages
	Config    *config.Config
	Now       func() time.Time
}

// Mount adds the routes, which need no sign-in.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET("/", h.landing)
	routes.Add(http.MethodHead, "/", h.landing) // Uptime monitors ask this way.
	if h.Anonymous != nil {
		routes.POST("/", h.shortenAnonymously)
	}
}
