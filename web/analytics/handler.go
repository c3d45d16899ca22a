// Package analytics serves reports of clicks: the workspace's page, the report on a link's page, and the shared page.
package analytics

import (
	"time"

	"terse/app/analytics"
	"terse/app/config"
	"terse/app/links"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Analytics *analytics.Service
	Links     *links.Service
	Pages     *layout.Pages
	Config    *config.Config
	Now       func() time.Time
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Analytics, h.showAnalytics)
	routes.GET(paths.AnalyticsExport, h.exportAnalytics)
	routes.GET(paths.AnalyticsLive, h.pollAnalytics)
}

// MountShared adds the shared statistics page, which needs no cookie and sets none.
func (h *Handler) MountShared(routes page.Routes) {
	routes.GET(paths.SharedStats(":token"), h.showShared)
}
