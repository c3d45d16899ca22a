package imports

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/internal/fault"
	"terse/paths"
	importviews "terse/views/imports"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const (
	sampleRows    = 8
	examplesShown = 2
)

func previewView(v layout.Viewer, imp *importexport.Import) importviews.ImportPreviewView {
	file := imp.Layout
	view := importviews.ImportPreviewView{
		Frame: v.Frame, ImportView: importView(v, imp.Import), Sheet: file.Sheet,
		HeadingRow: file.HeadingRow, Zone: file.Zone, DateOrder: file.DateOrder, DateOrderField: importexport.FieldDateOrder,
	}
	if i := file.Doubt(); i >= 0 {
		view.UnclearDate = file.Columns[i].Unclear
	}
	if problem, refused := fault.As(file.Check()); refused {
		view.Problem = ui.Problem{Field: problem.Field, Text: problem.Message}
	}
	return view
}

func drawLogPreview(c echo.Context, v layout.Viewer, imp *importexport.Import, status int) error {
	view := previewView(v, imp)
	view.Notes = imp.Layout.Notes()
	return page.Render(c, status, importviews.LogPreviewPage(view, v.Plan.Tier.DetailDays))
}

func (h *Handler) drawPreview(c echo.Context, v layout.Viewer, imp *importexport.Import, status int) error {
	forecast, err := h.ImportExport.Forecast(c.Request().Context(), v.Actor, v.Plan.Tier, imp, sampleRows)
	if err != nil {
		return err
	}
	file, samples := imp.Layout, forecast.Samples
	view := previewView(v, imp)
	view.Notes = forecast.Notes
	if view.Problem.Text == "" {
		view.Tried = forecast.Rows
		if view.Limits, err = h.limitsView(c, v, imp, forecast); err != nil {
			return err
		}
		for _, kind := range forecast.Kinds {
			view.Remarks = append(view.Remarks, remarkView(kind.Remark, kind.Rows-1))
		}
	}
	for i, column := range file.Columns {
		shown := importviews.ImportColumnView{Name: file.Name(i), Field: string(column.Field), Options: fieldOptions(column.Field)}
		for _, sample := range samples {
			if cell := sample.Cell(i); cell != "" && len(shown.Examples) < examplesShown && !slices.Contains(shown.Examples, cell) {
				shown.Examples = append(shown.Examples, cell)
			}
		}
		view.Columns = append(view.Columns, shown)
	}
	for _, sample := range samples {
		link := sample.Link
		shown := importviews.ImportSampleView{
			Row: sample.Number, ShortURL: sample.ShortURL, Generated: len(link.Names) == 0, Destination: link.LongURL,
			Title: link.Title, Tags: link.Tags, Clicks: link.Clicks, Reason: sample.Reason,
			Skipped: sample.Outcome == importexport.Skipped, Present: sample.Outcome == importexport.Present,
		}
		if !link.CreatedAt.IsZero() {
			shown.Created = new(v.Moment(link.CreatedAt))
		}
		if !link.ExpiresAt.IsZero() {
			shown.Expires = new(v.Moment(link.ExpiresAt))
		}
		view.Samples = append(view.Samples, shown)
	}
	return page.Render(c, status, importviews.ImportPreviewPage(view))
}

// fieldOptions lets no column become a password's hash, or stop being one.
func fieldOptions(current importexport.Field) []ui.Option {
	if current == importexport.PasswordHash {
		return []ui.Option{{Value: string(current), Label: current.Label()}}
	}
	options := []ui.Option{{Label: "Leave out"}}
	for _, meaning := range importexport.Meanings {
		if meaning.Field != importexport.PasswordHash {
			options = append(options, ui.Option{Value: string(meaning.Field), Label: meaning.Label})
		}
	}
	return options
}

func (h *Handler) saveMapping(c echo.Context) (id int64, err error) {
	form, err := c.FormParams()
	if err != nil {
		return 0, err
	}
	mapping := importexport.Mapping{DateOrder: form.Get(importexport.FieldDateOrder)}
	for i := 0; form.Has(importviews.ImportColumnField(i)); i++ {
		mapping.Fields = append(mapping.Fields, importexport.Field(form.Get(importviews.ImportColumnField(i))))
	}
	id = page.ParseID(c.Param("id"))
	return id, h.ImportExport.Remap(c.Request().Context(), page.Actor(c), id, mapping)
}

func (h *Handler) remap(c echo.Context) error {
	id, err := h.saveMapping(c)
	return backTo(c, id, err)
}

func (h *Handler) start(c echo.Context) error {
	id, err := h.saveMapping(c)
	if err != nil {
		return backTo(c, id, err)
	}
	err = h.ImportExport.Start(c.Request().Context(), page.Actor(c), id)
	if fault.Is(err, fault.Invalid) { // The preview says what is wrong with the mapping.
		return h.draw(c, http.StatusUnprocessableEntity)
	}
	return backTo(c, id, err)
}

// backTo answers a form that is sent twice like the first time: with the import as it now stands.
func backTo(c echo.Context, id int64, err error) error {
	if err != nil && !fault.Is(err, fault.Conflict) {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.Import(id))
}
