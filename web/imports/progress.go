package imports

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/internal/spreadsheet"
	"terse/models"
	"terse/paths"
	importviews "terse/views/imports"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const remarksShown = 20

func (h *Handler) show(c echo.Context) error { return h.draw(c, http.StatusOK) }

func (h *Handler) draw(c echo.Context, status int) error {
	imp, err := h.load(c)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	if imp.Status == models.ImportPreview && imp.Layout.Clicks {
		return drawLogPreview(c, v, imp, status)
	} else if imp.Status == models.ImportPreview {
		return h.drawPreview(c, v, imp, status)
	}
	view := importviews.ImportProgressView{Frame: v.Frame, ImportView: importView(v, imp.Import), Failure: imp.Failure}
	view.Unread, view.Notes = imp.Layout.Unread(), imp.Layout.Notes()
	view.Clicks = imp.Layout.Clicks
	for remark, err := range h.ImportExport.Remarks(c.Request().Context(), imp) {
		if err != nil {
			return err
		}
		if view.Remarks = append(view.Remarks, remarkView(remark, 0)); len(view.Remarks) == remarksShown {
			break
		}
	}
	return page.Render(c, status, importviews.ImportProgressPage(view))
}

func importView(v layout.Viewer, imp models.Import) importviews.ImportView {
	return importviews.ImportView{
		ID: imp.ID, FileName: imp.FileName, Sent: v.Moment(imp.CreatedAt),
		State: stateOf(imp.Status),
		Total: imp.Total, Handled: imp.Handled(), Created: imp.Created, Changed: imp.Changed, Present: imp.Present, Skipped: imp.Skipped,
	}
}

func stateOf(status models.ImportStatus) importviews.State {
	return importviews.State{
		Preview: status == models.ImportPreview, Running: status == models.ImportRunning,
		Done: status == models.ImportDone, Failed: status == models.ImportFailed,
	}
}

var outcomeTones = map[importexport.Outcome]ui.Tone{importexport.Skipped: ui.Danger, importexport.Changed: ui.Warning}

func remarkView(remark importexport.Remark, alike int) importviews.RemarkView {
	return importviews.RemarkView{
		Row: remark.Number, Outcome: string(remark.Outcome), Reason: remark.Reason, Tone: outcomeTones[remark.Outcome], Alike: alike,
	}
}

func (h *Handler) stop(c echo.Context) error {
	imp, err := h.load(c)
	if err == nil {
		err = h.ImportExport.Stop(c.Request().Context(), page.Actor(c), imp.ID)
	}
	if err != nil {
		return err
	}
	if imp.Status == models.ImportPreview {
		return h.Pages.Finish(c, paths.Imports, ui.Success, "The file was discarded.")
	}
	return backTo(c, imp.ID, nil)
}

func (h *Handler) report(c echo.Context) error {
	imp, err := h.load(c)
	if err != nil {
		return err
	}
	return page.Download(c, h.Log, spreadsheet.MediaType, imp.ReportName(), func(to io.Writer) error {
		return h.ImportExport.WriteRemarks(c.Request().Context(), page.Actor(c), imp, spreadsheet.ForExcel(to))
	})
}
