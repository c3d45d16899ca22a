// Package links serves the list of links, a link's own page, the builder, and the tags, templates and QR style that it draws on.
package links

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/config"
	"terse/app/domains"
	"terse/app/importexport"
	"terse/app/linkcheck"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/qrcodes"
	"terse/app/workspaces"
	"terse/paths"
	webanalytics "terse/web/analytics"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Links        *links.Service
	Analytics    *analytics.Service
	LinkCheck    *linkcheck.Service
	Hosts        *domains.Directory
	Workspaces   *workspaces.Service
	Moderation   *moderation.Service
	QRCodes      *qrcodes.Service
	ImportExport *importexport.Service
	// Reports draws the clicks on a link's page.
	Reports *webanalytics.Handler
	Pages   *layout.Pages
	Config  *config.Config
	Now     func() time.Time
	Log     *slog.Logger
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
	routes.POST(paths.ArchiveLinks, h.archiveLinks(true, "Archived"))
	routes.POST(paths.RestoreLinks, h.archiveLinks(false, "Restored"))
	routes.POST(paths.ExportLinks, h.exportSelection)
	routes.POST(paths.QRArchive, h.downloadQRCodes)
	routes.GET(paths.Export, h.exportMatching)
	routes.GET(paths.Links+"/:id", h.showLink)
	routes.GET(paths.Links+"/:id/clicks", h.showClicks)
	routes.GET(paths.Links+"/:id/history", h.showHistory)
	routes.GET(paths.Links+"/:id/edit", h.showBuilder)
	routes.GET(paths.Links+"/:id/routing", h.showBuilder)
	routes.POST(paths.Links+"/:id/routing", h.editLink)
	routes.POST(paths.Links+"/:id/history/:edit/restore", h.restoreDestination)
	routes.POST(paths.Links+"/:id/names/remove", h.removeName)
	routes.POST(paths.Links+"/:id", h.editLink)
	routes.POST(paths.Links+"/:id/appeal", h.appealLink)
	routes.POST(paths.Links+"/:id/share", h.shareLink)
	routes.POST(paths.Links+"/:id/unshare", h.unshareLink)
	routes.GET(paths.Links+"/:id/qr", h.showQR)
	routes.GET(paths.NewLink, h.proposeLink)
	routes.GET(paths.DeadLinks, h.listDeadLinks)
	routes.GET(paths.Image(":file"), h.showImage)

	routes.GET(paths.Tags, h.listTags)
	routes.GET(paths.EditTag, h.showTag)
	routes.POST(paths.EditTag, h.editTag)
	routes.POST(paths.DeleteTag, h.deleteTag)
	routes.GET(paths.UTMTemplates, h.listTemplates)
	routes.POST(paths.UTMTemplates, h.addTemplate)
	routes.GET(paths.UTMTemplates+"/:id", h.showTemplate)
	routes.POST(paths.UTMTemplates+"/:id", h.editTemplate)
	routes.POST(paths.UTMTemplates+"/:id/delete", h.deleteTemplate)
	routes.GET(paths.QRStyle, h.showQRStyle)
	routes.POST(paths.QRStyle, h.editQRStyle)
	routes.GET(paths.QRLogo, h.showQRLogo)
}

func home(c echo.Context) error { return c.Redirect(http.StatusSeeOther, paths.Links) }
