package admin

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) mountAnonymous(routes page.Routes) {
	if h.Anonymous == nil {
		return
	}
	routes.GET(paths.AdminAnonymous, func(c echo.Context) error { return h.drawSources(c, layout.Refusal{}) })
	routes.POST(paths.AdminAnonymous, h.blockSource)
	routes.POST(paths.AdminAnonymous+"/:id/lift", h.liftSource)
}

func (h *Handler) drawSources(c echo.Context, refused layout.Refusal) error {
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	sources, err := h.Anonymous.BlockedSources(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	view := adminviews.AnonymousView{
		Frame: v.Frame, Code: c.FormValue("code"), Reason: c.FormValue("reason"), Problem: refused.Problem,
	}
	for _, source := range sources {
		view.Blocks = append(view.Blocks, adminviews.SourceBlockView{
			ID: source.ID, Links: source.Links, Reason: source.Reason, At: v.Moment(source.CreatedAt),
		})
	}
	return page.Render(c, refused.Status(), adminviews.AnonymousPage(view))
}

func (h *Handler) blockSource(c echo.Context) error {
	ctx, reason := c.Request().Context(), c.FormValue("reason")
	code, reach, err := h.Anonymous.Reach(ctx, page.Actor(c), c.FormValue("code"))
	if err == nil && !page.Confirmed(c) {
		return h.askToBlockSource(c, code, reason, ui.Count(reach, "link"))
	}
	if err == nil {
		_, err = h.Anonymous.BlockSource(ctx, page.Actor(c), code, reason)
	}
	if err == nil {
		return h.Pages.Finish(c, paths.AdminAnonymous, ui.Success, "The source is blocked, with its "+ui.Count(reach, "link")+".")
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawSources(c, refused)
}

func (h *Handler) askToBlockSource(c echo.Context, code, reason, reach string) error {
	return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
		Title: "Block the source of /" + code + "?", Text: "This stops " + reach + ", and refuses new ones from there until you lift the block.",
		Items: []string{reason}, Confirm: "Block the source", Cancel: paths.AdminAnonymous, Fields: url.Values{
			"code": {code}, "reason": {reason},
		},
	})
}

func (h *Handler) liftSource(c echo.Context) error {
	if err := h.Anonymous.LiftBlock(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id"))); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.AdminAnonymous, ui.Success, "The block is lifted.")
}
