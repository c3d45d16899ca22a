package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/admin"
	"terse/internal/paging"
	"terse/models"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showAudit(c echo.Context) error {
	ctx := c.Request().Context()
	found, err := h.Admin.AuditLog(ctx, page.Actor(c), admin.AuditQuery{
		Search: c.QueryParam("q"), Action: c.QueryParam("action"), Author: c.QueryParam("author"), Window: paging.Window{
			Cursor: c.QueryParam("cursor"),
		},
	})
	if err != nil {
		return err
	}
	actions, authors, err := h.Admin.AuditChoices(ctx, page.Actor(c))
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.AuditView{
		Frame: v.Frame, Entries: entryViews(v, found.Items),
		Paging: adminviews.Paging{Path: paths.AdminAudit, Query: c.QueryParams(), NextCursor: found.NextCursor},
	}
	for _, action := range actions {
		view.Actions = append(view.Actions, ui.Option{Value: action, Label: ui.Capital(action)})
	}
	for _, author := range authors {
		view.Authors = append(view.Authors, ui.Option{Value: author, Label: author})
	}
	return page.Render(c, http.StatusOK, adminviews.AuditPage(view))
}

func entryViews(v layout.Viewer, entries []models.AuditEntry) []adminviews.EntryView {
	shown := make([]adminviews.EntryView, len(entries))
	for i, entry := range entries {
		shown[i] = adminviews.EntryView{
			Author: entry.Author, Action: entry.Action, Subject: entry.Subject, Detail: entry.Detail, At: v.Moment(entry.CreatedAt),
		}
	}
	return shown
}
