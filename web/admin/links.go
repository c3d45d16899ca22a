package admin

import (
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/app/moderation"
	"terse/internal/paging"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) mountLinks(routes page.Routes) {
	routes.GET(paths.AdminReports, h.showQueue)
	routes.GET(paths.AdminLinks, h.searchLinks)
	routes.GET(paths.AdminImage(":file"), h.showImage)
	routes.POST(paths.AdminLinks+"/release", h.releaseName)
	routes.POST(paths.AdminBlockLinks, h.blockSelected)
	routes.GET(paths.AdminLinks+"/:id", func(c echo.Context) error { return h.drawCase(c, nil) })
	routes.POST(paths.AdminLinks+"/:id/decide", h.decide)
	routes.POST(paths.AdminLinks+"/:id/appeal", h.answerAppeal)
	routes.POST(paths.AdminBlocks+"/:id/lift", h.liftBlock)
}

func (h *Handler) searchLinks(c echo.Context) error {
	ctx, text := c.Request().Context(), c.QueryParam("q")
	found, err := h.Moderation.Search(ctx, page.Actor(c), text, moderation.Filter(c.QueryParam("only")), paging.Window{
		Cursor: c.QueryParam("cursor"),
	})
	if err != nil {
		return err
	}
	retired, err := h.Moderation.Retired(ctx, page.Actor(c), text)
	if err != nil {
		return err
	}
	pages := adminviews.Paging{Path: paths.AdminLinks, Query: c.QueryParams(), NextCursor: found.NextCursor}
	return h.draw(c, nil, func(s screen) templ.Component {
		return adminviews.LinksPage(s.Screen, pages, linkRows(found.Items), retired)
	})
}

func (h *Handler) releaseName(c echo.Context) error {
	name := c.FormValue("name")
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
			Title: "Release this name?", Text: "Anyone can then take it, and copies of the old link will lead wherever they choose.",
			Items: []string{name}, Confirm: "Release", Cancel: paths.AdminLinks, Fields: url.Values{"name": {name}},
		})
	}
	if err := h.Moderation.Release(c.Request().Context(), page.Actor(c), name); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.AdminLinks, ui.Success, "The name is released.")
}

func linkRows(found []moderation.LinkSummary) (rows []adminviews.LinkRow) {
	for _, link := range found {
		rows = append(rows, linkRow(link))
	}
	return rows
}

func linkRow(link moderation.LinkSummary) adminviews.LinkRow {
	return adminviews.LinkRow{
		ID: link.ID, Code: link.Code, LongURL: link.LongURL, Owner: link.Owner,
		Clicks: link.Clicks, OpenReports: link.OpenReports, OpenAppeal: link.OpenAppeal,
		Active: link.Status == links.Active, Blocked: link.Status == links.Blocked, Status: strings.ReplaceAll(string(link.Status), "_", " "),
	}
}
