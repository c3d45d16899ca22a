// Package dashboard serves the landing page and the pages of a signed-in user. Every form answers
// with a whole page or a redirect; scripts post the same forms and lift out the parts they need.
package dashboard

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/analytics"
	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/config"
	"terse/app/domains"
	"terse/app/limits"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/watch"
	"terse/app/webhooks"
	"terse/auth"
	"terse/views"
	"terse/web/account"
	"terse/web/framed"
	"terse/web/page"
)

const (
	linksPath    = "/app/links"
	settingsPath = "/app/settings"
)

// Handler serves the dashboard.
type Handler struct {
	Billing    *billing.Service
	Moderation *moderation.Service
	Accounts   *accounts.Service
	Analytics  *analytics.Service
	Domains    *domains.Service
	Keys       *auth.Keys
	Limits     *limits.Service
	Links      *links.Service
	Pages      *framed.Pages
	Plans      *plans.Service
	Notices    *notices.Service
	Watch      *watch.Service
	Webhooks   *webhooks.Service
	// Account draws its part of Settings.
	Account *account.Handler
	// Anonymous is nil unless links can be made with no account.
	Anonymous *anonymous.Service
	Providers auth.Providers
	Config    *config.Config
	Now       func() time.Time
}

// MountPublic adds the routes that need no sign-in.
func (h *Handler) MountPublic(routes page.Routes) {
	routes.GET("/", h.landing)
	routes.Add(http.MethodHead, "/", h.landing) // Uptime monitors ask this way.
	if h.Anonymous != nil {
		routes.POST("/", h.shortenAnonymously)
	}
}

// MountShared adds the shared statistics page, which needs no cookie and sets none.
func (h *Handler) MountShared(routes page.Routes) {
	routes.GET(analytics.SharedPath+":token", h.showShared)
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET("/app", home)
	routes.GET("/app/", home)
	routes.GET("/app/alias", h.checkAlias)
	routes.GET("/app/links", h.listLinks)
	routes.POST("/app/links", h.createLink)
	routes.POST("/app/links/renew", h.renewLinks)
	routes.POST("/app/links/delete", h.deleteLinks)
	routes.POST("/app/links/tag", h.tagLinks)
	routes.GET("/app/links/:id", h.showLink)
	routes.GET("/app/links/:id/routing", h.showRouting)
	routes.POST("/app/links/:id/routing", h.saveRouting)
	routes.POST("/app/links/:id/history/:edit/restore", h.restoreDestination)
	routes.POST("/app/links/:id/names/remove", h.removeName)
	routes.POST("/app/links/:id", h.editLink)
	routes.POST("/app/links/:id/appeal", h.appealLink)
	routes.POST("/app/links/:id/share", h.shareLink)
	routes.POST("/app/links/:id/unshare", h.unshareLink)
	routes.GET(analyticsPath, h.showAnalytics)
	routes.GET(exportPath, h.exportAnalytics)
	routes.GET(LivePath, h.pollAnalytics)
	routes.GET("/app/links/:id/qr", h.showQR)
	routes.GET(views.NewLinkPath, h.proposeLink)
	routes.GET(watch.DeadLinksPath, h.listDeadLinks)
	h.mountDomains(routes)
	h.mountWebhooks(routes)
	routes.GET("/app/notices", h.listNotices)
	routes.POST("/app/notices/read", h.readNotices)
	routes.GET("/app/settings", h.showSettings)
	routes.POST("/app/settings/zone", h.setZone)
	routes.POST("/app/settings/keys", h.createKey)
	routes.POST("/app/settings/keys/:id/revoke", h.revokeKey)
	h.mountUpgrade(routes)
}

func home(c echo.Context) error { return c.Redirect(http.StatusSeeOther, linksPath) }
