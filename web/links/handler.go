// Package links serves the list of links, a link's own page, and the forms that make and change one.
package links

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/config"
	"terse/app/domains"
	"terse/app/linkcheck"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/workspaces"
	"terse/paths"
	webanalytics "terse/web/analytics"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Links      *links.Service
	Analytics  *analytics.Service
	LinkCheck  *linkcheck.Service
	Hosts      *domains.Directory
	Workspaces *workspaces.Service
	Moderation *moderation.Service
	// Reports draws the clicks on a link's page.
	Reports *webanalytics.Handler
	Pages   *layout.Pages
	Config  *config.Config
	Now     func() time.Time
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Dashboard, home)
	routes.GET(paths.Dashboard+"/", home)
	routes.GET(paths.AliasCheck, h.checkAlias)
	routes.GET(paths.Links, h.listLinks)
	routes.POST(paths.Links, h.createLink)
	routes.POST(paths.RenewLinks, h.renewLinks)
	routes.POST(paths.DeleteLinks, h.deleteLinks)
	routes.POST(paths.TrackLinks, h.trackLinks)
	routes.POST(paths.TagLinks, h.tagLinks)
	routes.GET(paths.Links+"/:id", h.showLink)
	routes.GET(paths.Links+"/:id/routing", h.showRouting)
	routes.POST(paths.Links+"/:id/routing", h.saveRouting)
	routes.POST(paths.Links+"/:id/history/:edit/restore", h.restoreDestination)
	routes.POST(paths.Links+"/:id/names/remove", h.removeName)
	routes.POST(paths.Links+"/:id", h.editLink)
	routes.POST(paths.Links+"/:id/appeal", h.appealLink)
	routes.POST(paths.Links+"/:id/share", h.shareLink)
	routes.POST(paths.Links+"/:id/unshare", h.unshareLink)
	routes.GET(paths.Links+"/:id/qr", h.showQR)
	routes.GET(paths.NewLink, h.proposeLink)
	routes.GET(paths.DeadLinks, h.listDeadLinks)
}

func home(c echo.Context) error { return c.Redirect(http.StatusSeeOther, paths.Links) }
