package imports

import (
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/importexport"
	"terse/app/pulls"
	"terse/internal/fault"
	"terse/paths"
	importviews "terse/views/imports"
	"terse/web/layout"
	"terse/web/page"
)

// formBytes is the room for the rest of the form, and the most of a file that stays in memory.
const formBytes = 64 << 10

// MaxFormBytes is the limit of the form that carries a file.
const MaxFormBytes = importexport.MaxBytes + formBytes

// Receive puts the form's file on disk. It comes after sign-in, so that no stranger can, and
// before the check of the form's token, which would hold most of the file in memory.
func (h *Handler) Receive(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := page.Permit(c, page.Actor(c)); err != nil {
			return err
		}
		admitted, done, err := h.ImportExport.Admit(c.Request().Context(), page.Actor(c))
		if err != nil {
			return err
		}
		defer done()
		request := c.Request().WithContext(admitted)
		c.SetRequest(request)
		err = page.Receive(c, MaxFormBytes, importexport.ErrTooLarge, func() error { return request.ParseMultipartForm(formBytes) })
		if request.MultipartForm != nil {
			defer request.MultipartForm.RemoveAll() //nolint:errcheck // The answer has gone by then.
		}
		// A form that is damaged in any other way has no token or no file, and is told so.
		if errors.Is(err, importexport.ErrTooLarge) || errors.Is(err, page.ErrCutShort) {
			return err
		}
		return next(c)
	}
}

func (h *Handler) upload(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	file, header, err := c.Request().FormFile(importexport.FieldFile)
	if err != nil {
		return h.drawList(c, fault.New(fault.Invalid, "Choose a file to import.").On(importexport.FieldFile))
	}
	defer file.Close()
	imp, err := h.ImportExport.Upload(ctx, actor, importexport.Upload{
		Content: file, Name: header.Filename, Zone: layout.Zone(c).String(), Preview: true,
	})
	if err != nil {
		return h.drawList(c, err)
	}
	return c.Redirect(http.StatusSeeOther, paths.Import(imp.ID))
}

func (h *Handler) drawList(c echo.Context, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	found, err := h.ImportExport.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view := importviews.ImportsView{
		Frame: v.Frame, KeptDays: importexport.KeptDays, DetailDays: v.Plan.Tier.DetailDays,
		MaxBytes: importexport.MaxBytes, MaxRows: importexport.MaxRows, TooLarge: importexport.ErrTooLarge.Message,
	}
	if c.Path() == paths.Pulls {
		view.PullProblem, view.Source = refused.Problem, c.FormValue(pulls.FieldSource)
	} else {
		view.Problem = refused.Text
	}
	pulled, err := h.Pulls.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	for _, imp := range found {
		view.Imports = append(view.Imports, importView(v, imp).Listed())
	}
	for _, pull := range pulled {
		view.Imports = append(view.Imports, pullView(v, pull).Listed())
	}
	slices.SortStableFunc(view.Imports, func(a, b importviews.ListedView) int { return b.Sent.At.Compare(a.Sent.At) })
	return page.Render(c, refused.Status(), importviews.ImportsPage(view))
}
