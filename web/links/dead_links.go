package dashboard

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/app/listing"
	"terse/app/watch"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) listDeadLinks(c echo.Context) error {
	v, err := h.Pages.Viewer(c, views.LinksSection)
	if err != nil {
		return err
	}
	found, err := h.Watch.ListDead(c.Request().Context(), v.Actor, listing.Window{Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	view := views.DeadLinksView{Frame: v.Frame, Watching: h.Watch.Enabled, NextCursor: found.NextCursor}
	for _, dead := range found.Items {
		view.Links = append(view.Links, views.DeadLinkView{Link: linkView(v, dead.Link), Health: healthView(v, dead.Health)})
	}
	return page.Render(c, http.StatusOK, views.DeadLinksPage(view))
}

func (h *Handler) linkHealth(c echo.Context, v framed.Viewer, link *links.Link) (views.HealthView, error) {
	health, err := h.Watch.Health(c.Request().Context(), link)
	return healthView(v, health), err
}

func healthView(v framed.Viewer, health watch.Health) views.HealthView {
	return views.HealthView{
		Dead: health.State == watch.Dead, Outcome: health.Outcome, Checked: v.OptionalMoment(health.CheckedAt), FailingSince: v.OptionalMoment(health.FailingSince),
	}
}

// markDead flags the rows of a list whose destination is dead.
func (h *Handler) markDead(c echo.Context, rows []views.LinkView) error {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	dead, err := h.Watch.DeadAmong(c.Request().Context(), page.Actor(c), ids)
	for i, row := range rows {
		rows[i].Dead = slices.Contains(dead, row.ID)
	}
	return err
}
