package imports

import (
	"fmt"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/pulls"
	"terse/internal/spreadsheet"
	"terse/models"
	"terse/paths"
	importviews "terse/views/imports"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) startPull(c echo.Context) error {
	pull, err := h.Pulls.Start(c.Request().Context(), page.Actor(c), c.FormValue(pulls.FieldSource), c.FormValue(pulls.FieldKey))
	if err != nil {
		return h.drawList(c, err)
	}
	return c.Redirect(http.StatusSeeOther, paths.Pull(pull.ID))
}

func (h *Handler) loadPull(c echo.Context) (*pulls.Pull, error) {
	return h.Pulls.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
}

func pullView(v layout.Viewer, pull models.Pull) importviews.PullView {
	return importviews.PullView{
		ID: pull.ID, Source: pull.Source, Started: v.Moment(pull.CreatedAt), State: stateOf(pull.Status),
		Created: pull.Created, Updated: pull.Updated, AddedVisits: pull.AddedVisits,
	}
}

func (h *Handler) showPull(c echo.Context) error {
	pull, err := h.loadPull(c)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view := importviews.PullProgressView{
		PullView: pullView(v, pull.Pull), Frame: v.Frame, Failure: pull.Failure, Notes: pull.Notes, Differing: pull.Differences,
		Progress: pull.Progress(h.Pages.Now()), Summary: pull.Summary(),
		Alike: pull.Differences == 0 && pull.LinksHere == pull.SourceLinks,
	}
	view.StepsDone, view.Steps = pull.Steps()
	for difference, err := range h.Pulls.Differences(c.Request().Context(), pull) {
		if err != nil {
			return err
		}
		shown := importviews.DifferenceView{Address: difference.Address, Reason: difference.Reason}
		if view.Differences = append(view.Differences, shown); len(view.Differences) == remarksShown {
			break
		}
	}
	return page.Render(c, http.StatusOK, importviews.PullPage(view))
}

func (h *Handler) stopPull(c echo.Context) error {
	id := page.ParseID(c.Param("id"))
	if err := h.Pulls.Stop(c.Request().Context(), page.Actor(c), id); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.Pull(id))
}

func (h *Handler) differences(c echo.Context) error {
	pull, err := h.loadPull(c)
	if err != nil {
		return err
	}
	return page.Download(c, h.Log, spreadsheet.MediaType, fmt.Sprintf("terse-shlink-%d-differences.csv", pull.ID), func(to io.Writer) error {
		return h.Pulls.WriteDifferences(c.Request().Context(), pull, spreadsheet.ForExcel(to))
	})
}
