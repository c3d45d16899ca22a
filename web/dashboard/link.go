package dashboard

import (
	"fmt"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/app/rollup"
	"terse/views"
	"terse/web/page"
)

const rankedRows = 8

func linkPath(id int64) string { return fmt.Sprintf("%s/%d", linksPath, id) }

func (h *Handler) showLink(c echo.Context) error {
	link, err := h.Links.Get(c.Request().Context(), page.Actor(c), parseID(c.Param("id")))
	if err != nil {
		return err
	}
	form := views.LinkForm{LongURL: link.Destination, Alias: link.Code, Title: link.Title, Tags: strings.Join(link.Tags, ", ")}
	if link.RequestedExpiry != nil {
		form.Expiry = link.RequestedExpiry.In(zoneOf(c)).Format(time.DateOnly)
		form.ShownExpiry = form.Expiry
	}
	return h.drawLink(c, link, form, refusal{})
}

func (h *Handler) editLink(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	link, err := h.Links.Get(ctx, actor, parseID(c.Param("id")))
	if err != nil {
		return err
	}
	var form views.LinkForm
	if err := c.Bind(&form); err != nil {
		return err
	}
	patch := links.Patch{
		LongURL: &form.LongURL, Alias: new(strings.TrimSpace(form.Alias)), Title: &form.Title,
		Tags: new(strings.Split(form.Tags, ",")), Zone: zoneOf(c),
	}
	// Sending an untouched date would round an exact time to its day, and an empty one would renew the link.
	if form.Expiry != form.ShownExpiry {
		patch.Expiry = &form.Expiry
	}
	if _, err = h.Links.Update(ctx, actor, link.ID, patch); err == nil {
		return h.finish(c, linkPath(link.ID), views.Success, "Changes saved.")
	}
	refused, err := refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLink(c, link, form, refused)
}

func (h *Handler) drawLink(c echo.Context, link *links.Link, form views.LinkForm, refused refusal) error {
	v, err := h.viewer(c, views.LinksSection)
	if err != nil {
		return err
	}
	scope := analytics.Scope{WorkspaceID: v.WorkspaceID, LinkID: link.ID}
	report, err := h.Analytics.Report(c.Request().Context(), scope, analytics.Request{Zone: v.zone.String()})
	if err != nil {
		return err
	}
	return page.Render(c, refused.status(), views.LinkPage(views.LinkPageView{
		Frame: v.frame, Link: v.linkView(link), Form: h.formView(v, link.ID, form, refused),
		KeptDays: int(links.KeptAfterExpiry / (24 * time.Hour)),
		Zone:     v.zone.String(), Clicks: report.Clicks, Visitors: report.Visitors, Chart: dailyChart(report),
		Referrers: views.RankingView{
			Title: "Top referrers", Icon: views.IconGlobe, Empty: "Share the link, and the sites that send visitors show up here.",
			Total: report.Clicks, Rows: topRows(report.Breakdowns[rollup.Referrer]),
		},
	}))
}

func dailyChart(report *analytics.Report) views.ChartView {
	chart := views.ChartView{Unit: "click", Period: "Day"}
	for _, point := range report.Series {
		day := point.Start.In(report.Period.Zone)
		chart.Points = append(chart.Points, views.Point{Label: day.Format("Mon 2 Jan"), Tick: day.Format("2 Jan"), Value: point.Clicks})
	}
	return chart
}

// topRows gathers the tail into one row, so that the card still adds up to the total.
func topRows(rows []analytics.Row) []views.Rank {
	var top []views.Rank
	other, earlier := views.Rank{Name: analytics.Other}, views.Rank{Name: analytics.Earlier}
	for i, row := range rows {
		switch {
		case row.Name == analytics.Earlier:
			earlier.Value = row.Clicks
		case row.Remainder() || i >= rankedRows:
			other.Value += row.Clicks
		default:
			top = append(top, views.Rank{Name: row.Name, Value: row.Clicks})
		}
	}
	for _, rest := range []views.Rank{other, earlier} {
		if rest.Value > 0 {
			top = append(top, rest)
		}
	}
	return top
}
