// Package imports serves the pages that bring links in from a file, and the download that takes them out.
package imports

import (
	"cmp"
	"io"
	"log/slog"

	"github.com/labstack/echo/v4"

	"terse/app/limits"
	"terse/app/sheet"
	"terse/app/transfer"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Transfer *transfer.Service
	Limits   *limits.Service
	Pages    *framed.Pages
	Log      *slog.Logger
}

// Mount adds the routes. Those of uploads must have passed Receive.
func (h *Handler) Mount(routes, uploads page.Routes) {
	routes.GET(views.ImportsPath, func(c echo.Context) error { return h.drawList(c, nil) })
	uploads.POST(views.ImportsPath, h.upload)
	routes.GET(views.ImportsPath+"/:id", h.show)
	routes.POST(views.ImportsPath+"/:id", h.remap)
	routes.POST(views.ImportsPath+"/:id/start", h.start)
	routes.POST(views.ImportsPath+"/:id/stop", h.stop)
	routes.GET(views.ImportsPath+"/:id/report.csv", h.report)
	routes.GET(views.ExportPath, h.export)
}

func (h *Handler) load(c echo.Context) (*transfer.Import, error) {
	return h.Transfer.Get(c.Request().Context(), page.Actor(c), framed.ParseID(c.Param("id")))
}

func (h *Handler) report(c echo.Context) error {
	imp, err := h.load(c)
	if err != nil {
		return err
	}
	return page.Download(c, h.Log, sheet.MediaType, imp.ReportName(), func(to io.Writer) error {
		return h.Transfer.WriteRemarks(c.Request().Context(), page.Actor(c), imp, sheet.ForExcel(to))
	})
}

func (h *Handler) export(c echo.Context) error {
	format := cmp.Or(transfer.Format(c.QueryParam("format")), transfer.CSV)
	return page.Download(c, h.Log, format.MediaType(), format.FileName(h.Pages.Now()), func(to io.Writer) error {
		if format == transfer.CSV {
			to = sheet.ForExcel(to)
		}
		return h.Transfer.Export(c.Request().Context(), page.Actor(c), format, to)
	})
}
