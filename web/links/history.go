package links

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/dates"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showHistory(c echo.Context) error {
	return h.showTab(c, func(link *links.Link) error {
		v, head, err := h.linkHead(c, link, layout.Refusal{})
		if err != nil {
			return err
		}
		head.Here = paths.LinkHistory(link.ID)
		view := linkviews.HistoryPageView{LinkHead: head}
		if view.History, err = h.historyView(c, v, link); err != nil {
			return err
		}
		if view.Names, err = h.namesView(c, link); err != nil {
			return err
		}
		return page.Render(c, http.StatusOK, linkviews.HistoryPage(view))
	})
}

func (h *Handler) historyView(c echo.Context, v layout.Viewer, link *links.Link) ([]linkviews.EditView, error) {
	edits, err := h.Links.History(c.Request().Context(), link)
	shown := make([]linkviews.EditView, len(edits))
	for i, edit := range edits {
		shown[i] = linkviews.EditView{ID: edit.ID, When: v.Moment(edit.At), By: edit.By}
		if former := edit.FormerDestination(); former != link.Destination {
			shown[i].Former = former
		}
		for _, change := range edit.Changes {
			if change.Field == links.FieldStartsAt || change.Field == links.FieldExpiry {
				change.From, change.To = localTime(change.From, v.Zone), localTime(change.To, v.Zone)
			}
			shown[i].Changes = append(shown[i].Changes, linkviews.ChangeView{Label: fieldLabels[change.Field], From: change.From, To: change.To})
		}
	}
	return shown, err
}

func localTime(stored string, zone *time.Location) string {
	at, err := time.Parse(time.RFC3339, stored)
	if err != nil {
		return stored
	}
	return at.In(zone).Format(dates.LongTime)
}

func (h *Handler) restoreDestination(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	patch, err := h.Links.Restoring(c.Request().Context(), link, page.ParseID(c.Param("edit")))
	if err == nil {
		err = h.update(c, link, patch)
	}
	if err == nil {
		return h.Pages.Finish(c, paths.LinkHistory(link.ID), ui.Success, "The earlier destination is back.")
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.LinkHistory(link.ID), ui.Danger, refused.Text)
}
