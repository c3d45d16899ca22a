package imports

import (
	"cmp"
	"io"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/internal/spreadsheet"
	"terse/web/page"
)

func (h *Handler) export(c echo.Context) error {
	format := cmp.Or(importexport.Format(c.QueryParam("format")), importexport.CSV)
	return page.Download(c, h.Log, format.MediaType(), format.FileName(h.Now()), func(to io.Writer) error {
		if format == importexport.CSV {
			to = spreadsheet.ForExcel(to)
		}
		return h.ImportExport.Export(c.Request().Context(), page.Actor(c), format, to)
	})
}
