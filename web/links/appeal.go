package links

import (
	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/app/moderation"
	"terse/models"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) appealLink(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	link, err := h.Links.Get(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if link.Status != links.Blocked {
		return h.Pages.Finish(c, backToLink(c, link.ID), ui.Success, "This link is not blocked, so there is nothing to appeal.")
	}
	if _, err = h.Moderation.Appeal(ctx, actor, link.ID, c.FormValue("words")); err == nil {
		return h.Pages.Finish(c, backToLink(c, link.ID), ui.Success, "Your appeal is sent.")
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLink(c, link, refused)
}

func (h *Handler) appealView(c echo.Context, v layout.Viewer, link *links.Link, refused layout.Refusal) (linkviews.AppealView, error) {
	if link.Status != links.Blocked {
		return linkviews.AppealView{}, nil
	}
	view := linkviews.AppealView{Words: c.FormValue("words"), Problem: refused.Problem}
	status, err := h.Moderation.BlockStatusOf(c.Request().Context(), v.Actor, link.ID)
	for _, block := range status.Blocks {
		view.Blocks = append(view.Blocks, linkviews.BlockView{
			Reason: block.Reason, Advisory: block.Advisory, Pattern: block.Pattern,
			OnDestination: block.Scope == models.BlockHost || block.Scope == models.BlockPrefix,
		})
	}
	view.Appeal = AppealRecord(v, status.Appeal)
	return view, err
}

// AppealRecord is an appeal as its sender and the admins see it. It is nil if there is none.
func AppealRecord(v layout.Viewer, appeal *moderation.Appeal) *linkviews.AppealRecordView {
	if appeal == nil {
		return nil
	}
	return &linkviews.AppealRecordView{
		Words: appeal.Words, Answer: appeal.Answer, Sent: v.Moment(appeal.CreatedAt),
		Waiting:  appeal.Outcome == moderation.Open,
		Accepted: appeal.Outcome == moderation.Accepted,
		Rejected: appeal.Outcome == moderation.Rejected,
	}
}
