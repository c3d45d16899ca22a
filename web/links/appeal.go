package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) appealLink(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	link, err := h.Links.Get(ctx, actor, framed.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if link.Status != links.Blocked {
		return h.Pages.Finish(c, backToLink(c, link.ID), views.Success, "This link is not blocked, so there is nothing to appeal.")
	}
	if _, err = h.Moderation.Appeal(ctx, actor, link.ID, c.FormValue("words")); err == nil {
		return h.Pages.Finish(c, backToLink(c, link.ID), views.Success, "Your appeal is sent.")
	}
	refused, err := framed.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLink(c, link, savedForm(c, link), framed.Refusal{}, refused)
}

func (h *Handler) appealView(c echo.Context, v framed.Viewer, link *links.Link, refused framed.Refusal) (view views.AppealView, err error) {
	if link.Status != links.Blocked {
		return view, nil
	}
	view.Words, view.Problem = c.FormValue("words"), refused.Problem
	if view.Standing, err = h.Moderation.StandingOf(c.Request().Context(), v.Actor, link.ID); view.Appeal != nil {
		view.Sent = v.Moment(view.Appeal.CreatedAt)
	}
	return view, err
}
