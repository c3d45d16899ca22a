package admin

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/internal/paging"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) mountBlocklist(routes page.Routes) {
	routes.GET(paths.AdminBlocklist, h.showBlocklist)
	routes.GET(paths.AdminBlocklistAdd, func(c echo.Context) error { return h.drawAddList(c, "", nil) })
	routes.POST(paths.AdminBlocklistAdd, h.addList)
	routes.GET(paths.AdminRefused, h.showRefused)
	routes.POST(paths.AdminRefused+"/:id/lift", h.liftRefusal)
	routes.GET(paths.AdminAllowlist, func(c echo.Context) error { return h.drawAllowlist(c, nil) })
	routes.POST(paths.AdminAllowlist, h.allow)
	routes.POST(paths.AdminAllowlist+"/remove", h.disallow)
	routes.GET(paths.AdminURLTest, func(c echo.Context) error { return h.drawURLTest(c, nil, nil) })
	routes.POST(paths.AdminURLTest, h.testURL)
}

func (h *Handler) showBlocklist(c echo.Context) error {
	found, err := h.Moderation.Blocklist(c.Request().Context(), page.Actor(c), c.QueryParam("q"), paging.Window{
		Cursor: c.QueryParam("cursor"),
	})
	if err != nil {
		return err
	}
	pages := adminviews.Paging{Path: paths.AdminBlocklist, Query: c.QueryParams(), NextCursor: found.NextCursor}
	return h.draw(c, nil, func(s screen) templ.Component {
		return adminviews.BlocklistPage(s.Screen, pages, blockRows(s.viewer, found.Items))
	})
}

func (h *Handler) showRefused(c echo.Context) error {
	found, err := h.Moderation.RefusedDestinations(c.Request().Context(), page.Actor(c), c.QueryParam("q"), paging.Window{
		Cursor: c.QueryParam("cursor"),
	})
	if err != nil {
		return err
	}
	pages := adminviews.Paging{Path: paths.AdminRefused, Query: c.QueryParams(), NextCursor: found.NextCursor}
	return h.draw(c, nil, func(s screen) templ.Component {
		rows := make([]adminviews.RefusedRow, len(found.Items))
		for i, entry := range found.Items {
			rows[i] = adminviews.RefusedRow{ID: entry.ID, Address: entry.Address, Reason: entry.Reason, At: s.viewer.Moment(entry.CreatedAt)}
		}
		return adminviews.RefusedPage(s.Screen, pages, rows)
	})
}

func (h *Handler) liftRefusal(c echo.Context) error {
	if err := h.Moderation.LiftRefusal(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id"))); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.AdminRefused, ui.Success, "The refusal is lifted.")
}

func (h *Handler) liftBlock(c echo.Context) error {
	remaining, err := h.Moderation.Lift(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	back := paths.AdminBlocklist
	if id := page.ParseID(c.QueryParam("link")); id != 0 {
		back = paths.AdminLink(id)
	}
	return h.Pages.Finish(c, back, ui.Success, strings.TrimSpace("The block is lifted. "+remaining))
}

func blockRows(v layout.Viewer, entries []moderation.BlockEntry) (rows []adminviews.BlockRow) {
	for _, block := range entries {
		rows = append(rows, adminviews.BlockRow{
			ID: block.ID, Pattern: block.Pattern, Subject: block.Subject(), Source: block.Source, Reason: block.Reason,
			Advisory: block.Advisory, At: v.Moment(block.CreatedAt),
		})
	}
	return rows
}
