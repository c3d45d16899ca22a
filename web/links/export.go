package links

import (
	"cmp"
	"io"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/app/links"
	"terse/internal/spreadsheet"
	linkviews "terse/views/links"
	"terse/web/page"
)

// exportMatching takes the filters of the list, but leaves out no archived link unless it is asked to.
func (h *Handler) exportMatching(c echo.Context) error {
	filter := filterOf(c.QueryParams())
	filter.Archived = cmp.Or(filter.Archived, linkviews.WithArchived)
	return h.export(c, queryOf(filter))
}

func (h *Handler) exportSelection(c echo.Context) error {
	if c.FormValue(linkviews.AllMatchingField) != "" { // An export has no limit.
		return h.export(c, queryOf(listedWith(c)))
	}
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	return h.export(c, links.Query{IDs: chosen.IDs()})
}

func (h *Handler) export(c echo.Context, query links.Query) error {
	format := cmp.Or(importexport.Format(c.QueryParam("format")), importexport.CSV)
	return page.Download(c, h.Log, format.MediaType(), format.FileName(h.Now()), func(to io.Writer) error {
		if format == importexport.CSV {
			to = spreadsheet.ForExcel(to)
		}
		return h.ImportExport.Export(c.Request().Context(), page.Actor(c), format, query, to)
	})
}
