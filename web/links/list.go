package links

import (
	"cmp"
	"crypto/rand"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

const trendDays = 14

func (h *Handler) listLinks(c echo.Context) error { return h.drawLinks(c, "", layout.Refusal{}) }

// drawLinks draws the list, and the paste box with what was typed into it.
func (h *Handler) drawLinks(c echo.Context, pasted string, refused layout.Refusal) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view := linkviews.LinksView{
		Frame: v.Frame, Filter: filterOf(c.QueryParams()), Repeat: c.QueryParams().Has("repeat"),
		Paste: linkviews.PasteView{URL: pasted, Problem: refused.Problem}, Host: h.Config.Public().Host, Domains: h.Hosts.Of(v.WorkspaceID),
	}
	view.Paste.Nonce = cmp.Or(c.Request().PostFormValue(linkviews.NonceField), rand.Text())
	if err := h.fillList(c, v, &view); err != nil {
		return err
	}
	if err := h.markDead(c, view.Links); err != nil {
		return err
	}
	if view.Made, err = h.madeLink(c, v); err != nil {
		return err
	}
	return page.Render(c, refused.Status(), linkviews.LinksPage(view))
}

func filterOf(query url.Values) linkviews.LinkFilter {
	return linkviews.LinkFilter{
		Search: query.Get("q"), Status: query.Get("status"), Tag: query.Get("tag"), Domain: query.Get("domain"),
		Archived: query.Get("archived"), Sort: query.Get("sort"), Cursor: query.Get("cursor"), Before: query.Get("before"),
	}
}

func queryOf(filter linkviews.LinkFilter) links.Query {
	query := links.Query{
		Search: filter.Search, Status: links.Status(filter.Status), Tag: filter.Tag, Domain: filter.Domain, Order: links.Order(filter.Sort),
		Cursor: cmp.Or(filter.Before, filter.Cursor), Backward: filter.Before != "",
	}
	if filter.Archived != linkviews.WithArchived {
		query.Archived = new(filter.Archived == linkviews.OnlyArchived)
	}
	return query
}

func (h *Handler) fillList(c echo.Context, v layout.Viewer, view *linkviews.LinksView) error {
	ctx, query := c.Request().Context(), queryOf(view.Filter)
	found, err := h.Links.List(ctx, v.Actor, query)
	if err != nil {
		return err
	}
	view.PreviousCursor, view.NextCursor, view.Matches = found.PreviousCursor, found.NextCursor, int64(len(found.Links))
	if found.PreviousCursor+found.NextCursor != "" {
		if view.Matches, err = h.Links.Count(ctx, v.Actor, query); err != nil {
			return err
		}
	}
	if query.Archived != nil && !*query.Archived {
		query.Archived = new(true)
		if view.Hidden, err = h.Links.Count(ctx, v.Actor, query); err != nil {
			return err
		}
	}
	tags, err := h.Links.Tags(ctx, v.Actor)
	if err != nil {
		return err
	}
	for _, tag := range tags {
		view.Tags = append(view.Tags, tag.Name)
	}
	trends, err := h.Analytics.Sparklines(ctx, links.Selection{Links: found.Links}.IDs(), trendDays, v.Zone)
	for _, link := range found.Links {
		row := linkView(v, link)
		row.Trend, row.Tags = trends[link.ID], colored(link.Tags, tags)
		view.Links = append(view.Links, row)
	}
	return err
}
