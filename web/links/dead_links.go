package links

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/linkcheck"
	"terse/app/links"
	"terse/internal/paging"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) listDeadLinks(c echo.Context) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	found, err := h.LinkCheck.ListDead(c.Request().Context(), v.Actor, paging.Window{Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	view := linkviews.DeadLinksView{Frame: v.Frame, Checking: h.LinkCheck.Enabled(), NextCursor: found.NextCursor}
	for _, dead := range found.Items {
		view.Links = append(view.Links, linkviews.DeadLinkView{Link: linkView(v, dead.Link), Dead: linkHealthView(v, dead.Health).Dead})
	}
	return page.Render(c, http.StatusOK, linkviews.DeadLinksPage(view))
}

func (h *Handler) linkHealth(c echo.Context, v layout.Viewer, link *links.Link) (linkviews.LinkHealthView, error) {
	health, err := h.LinkCheck.Health(c.Request().Context(), link)
	return linkHealthView(v, health), err
}

func linkHealthView(v layout.Viewer, health linkcheck.LinkHealth) linkviews.LinkHealthView {
	view := linkviews.LinkHealthView{Own: healthView(v, health.Health)}
	for _, dead := range health.Dead() {
		view.Dead = append(view.Dead, healthView(v, dead))
	}
	return view
}

func healthView(v layout.Viewer, health linkcheck.Health) linkviews.HealthView {
	return linkviews.HealthView{
		URL: health.URL, Outcome: health.Outcome,
		Checked: v.OptionalMoment(health.CheckedAt), FailingSince: v.OptionalMoment(health.FailingSince),
	}
}

// markDead flags the rows of a list whose destination is dead.
func (h *Handler) markDead(c echo.Context, rows []linkviews.LinkView) error {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	dead, err := h.LinkCheck.DeadAmong(c.Request().Context(), page.Actor(c), ids)
	for i, row := range rows {
		rows[i].Dead = slices.Contains(dead, row.ID)
	}
	return err
}
