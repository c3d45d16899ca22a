// Package analytics serves reports of clicks: the workspace's page, the report on a link's page, the click log and the shared pages.
package analytics

import (
	"log/slog"
	"time"

	"terse/app/analytics"
	"terse/app/config"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Analytics *analytics.Service
	Pages     *layout.Pages
	Config    *config.Config
	Now       func() time.Time
	Log       *slog.Logger
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Analytics, h.showAnalytics)
	routes.GET(paths.AnalyticsExport, h.exportAnalytics)
	routes.GET(paths.AnalyticsLive, h.pollAnalytics)
	routes.GET(paths.ClickLog, h.showLog)
	routes.GET(paths.ClickLogExport, h.exportLog)
	routes.GET(paths.SharedReports, h.showShares)
	routes.POST(paths.SharedReports, h.shareReport)
	routes.POST(paths.SharedReports+"/:id/stop", h.unshareReport)
}

// MountShared adds the shared statistics page, which needs no cookie and sets none.
func (h *Handler) MountShared(routes page.Routes) {
	routes.GET(paths.SharedStats(":token"), h.showShared)
}
