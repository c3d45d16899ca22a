package admin

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	adminviews "terse/views/admin"
	"terse/web/page"
)

func (h *Handler) showQueue(c echo.Context) error {
	queue, err := h.Moderation.Waiting(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	return h.draw(c, nil, func(s screen) templ.Component {
		return adminviews.QueuePage(s.Frame, adminviews.QueueView{
			Appeals: linkRows(queue.Appeals), Reports: linkRows(queue.Reports), OpenReports: queue.OpenReports,
		})
	})
}
