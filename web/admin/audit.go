package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/audit"
	"terse/app/listing"
	"terse/models"
	"terse/views"
	"terse/views/adminviews"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) showAudit(c echo.Context) error {
	ctx := c.Request().Context()
	found, err := h.Audit.List(ctx, audit.Query{
		Search: c.QueryParam("q"), Action: c.QueryParam("action"), Author: c.QueryParam("author"), Window: listing.Window{Cursor: c.QueryParam("cursor")},
	})
	if err != nil {
		return err
	}
	actions, authors, err := h.Audit.Choices(ctx)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.AuditView{
		Frame: v.Frame, Entries: entryViews(v, found.Items),
		Paging: adminviews.Paging{Tab: adminviews.AuditTab, Query: c.QueryParams(), NextCursor: found.NextCursor},
	}
	for _, action := range actions {
		view.Actions = append(view.Actions, views.Option{Value: action, Label: views.Capital(action)})
	}
	for _, author := range authors {
		view.Authors = append(view.Authors, views.Option{Value: author, Label: author})
	}
	return page.Render(c, http.StatusOK, adminviews.AuditPage(view))
}

func entryViews(v framed.Viewer, entries []models.AuditEntry) []adminviews.EntryView {
	shown := make([]adminviews.EntryView, len(entries))
	for i, entry := range entries {
		shown[i] = adminviews.EntryView{Author: entry.Author, Action: entry.Action, Subject: entry.Subject, Detail: entry.Detail, At: v.Moment(entry.CreatedAt)}
	}
	return shown
}
