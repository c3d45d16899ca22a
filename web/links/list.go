package links

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

const trendDays = 14

func (h *Handler) listLinks(c echo.Context) error {
	return h.drawLinks(c, forms.New(blankFields()), layout.Refusal{})
}

func (h *Handler) drawLinks(c echo.Context, form *forms.Form, refused layout.Refusal) error {
	ctx := c.Request().Context()
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view := linkviews.LinksView{
		Frame: v.Frame, Form: h.formView(c, v, form, refused), Filter: filterOf(c.QueryParams()), Repeat: c.QueryParams().Has("repeat"),
	}
	if err := h.fillList(c, v, &view); err != nil {
		return err
	}
	if err := h.markDead(c, view.Links); err != nil {
		return err
	}
	if view.Tags, err = h.Links.Tags(ctx, v.Actor); err != nil {
		return err
	}
	if id := page.ParseID(c.QueryParam("made")); id != 0 {
		made, err := h.Links.Get(ctx, v.Actor, id)
		if err == nil {
			view.Made = new(linkView(v, made))
		} else if !fault.Is(err, fault.NotFound) { // The back button can lead here after the link is deleted.
			return err
		}
	}
	return page.Render(c, refused.Status(), linkviews.LinksPage(view))
}

func filterOf(query url.Values) linkviews.LinkFilter {
	return linkviews.LinkFilter{
		Search: query.Get("q"), Status: query.Get("status"), Tag: query.Get("tag"),
		Domain: query.Get("domain"), Sort: query.Get("sort"), Cursor: query.Get("cursor"),
	}
}

func (h *Handler) fillList(c echo.Context, v layout.Viewer, view *linkviews.LinksView) error {
	ctx, filter := c.Request().Context(), view.Filter
	found, err := h.Links.List(ctx, v.Actor, links.Query{
		Search: filter.Search, Status: links.Status(filter.Status), Tag: filter.Tag,
		Domain: filter.Domain, Order: links.Order(filter.Sort), Cursor: filter.Cursor,
	})
	if err != nil {
		return err
	}
	ids := make([]int64, len(found.Links))
	for i, link := range found.Links {
		ids[i] = link.ID
	}
	trends, err := h.Analytics.Sparklines(ctx, ids, trendDays, v.Zone)
	for _, link := range found.Links {
		row := linkView(v, link)
		row.Trend = trends[link.ID]
		view.Links = append(view.Links, row)
	}
	view.NextCursor = found.NextCursor
	return err
}
