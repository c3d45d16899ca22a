// Package imports serves the pages that bring links in from a file, or from a running Shlink.
package imports

import (
	"log/slog"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/app/plans"
	"terse/app/pulls"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Log          *slog.Logger
	Plans        *plans.Service
	Pages        *layout.Pages
	ImportExport *importexport.Service
	Pulls        *pulls.Service
}

// Mount adds the routes. Those of uploads must have passed Receive.
func (h *Handler) Mount(routes, uploads page.Routes) {
	routes.GET(paths.Imports, func(c echo.Context) error { return h.drawList(c, nil) })
	uploads.POST(paths.Imports, h.upload)
	routes.GET(paths.Imports+"/:id", h.show)
	routes.POST(paths.Imports+"/:id", h.remap)
	routes.POST(paths.Imports+"/:id/start", h.start)
	routes.POST(paths.Imports+"/:id/stop", h.stop)
	routes.GET(paths.Imports+"/:id/report.csv", h.report)
	routes.POST(paths.Pulls, h.startPull)
	routes.GET(paths.Pulls+"/:id", h.showPull)
	routes.POST(paths.Pulls+"/:id/stop", h.stopPull)
	routes.GET(paths.Pulls+"/:id/differences.csv", h.differences)
}

func (h *Handler) load(c echo.Context) (*importexport.Import, error) {
	return h.ImportExport.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
}
