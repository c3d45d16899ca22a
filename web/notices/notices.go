package notices

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/notices"
	"terse/paths"
	noticeviews "terse/views/notices"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) listNotices(c echo.Context) error {
	v, err := h.Pages.Viewer(c, paths.Notices)
	if err != nil {
		return err
	}
	found, next, err := h.Notices.List(c.Request().Context(), v.UserID, page.ParseID(c.QueryParam("cursor")))
	if err != nil {
		return err
	}
	view := noticeviews.NoticesView{Frame: v.Frame, NextCursor: next, Older: c.QueryParam("cursor") != "", KeptDays: notices.KeptDays}
	for _, notice := range found {
		view.Notices = append(view.Notices, noticeviews.NoticeView{
			ID: notice.ID, Title: notice.Title, Body: notice.Body, Path: notice.Path, At: v.Moment(notice.CreatedAt), Unread: notice.ReadAt == nil,
		})
	}
	return page.Render(c, http.StatusOK, noticeviews.NoticesPage(view))
}

func (h *Handler) readNotices(c echo.Context) error {
	if err := h.Notices.MarkRead(c.Request().Context(), page.Actor(c), page.ParseID(c.FormValue("through"))); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Notices, ui.Success, "Marked as read.")
}
