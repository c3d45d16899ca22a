package admin

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/admin/dailycounts"
	"terse/app/billing"
	"terse/app/reputation"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/views/ui/chart"
	"terse/web/layout"
	"terse/web/page"
)

var trends = []struct {
	measure     dailycounts.Measure
	title, unit string
}{
	{dailycounts.Links, "Links made", "link"},
	{dailycounts.Redirects, "Redirects", "redirect"},
	{dailycounts.Users, "New users", "user"},
	{dailycounts.Blocks, "Blocks made", "block"},
}

var healthTones = map[reputation.Health]ui.Tone{reputation.Working: ui.Success, reputation.Failing: ui.Danger}

func (h *Handler) showOverview(c echo.Context) error { return h.drawOverview(c, tested{}) }

func (h *Handler) drawOverview(c echo.Context, test tested) error {
	days := int(page.ParseID(cmp.Or(c.QueryParam("days"), "30")))
	overview, err := h.Admin.Overview(c.Request().Context(), page.Actor(c), days)
	if err != nil {
		return err
	}
	revenue, err := h.Billing.Revenue(c.Request().Context(), page.Actor(c), overview.Days[0].Start)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.OverviewView{
		Frame: v.Frame, Users: overview.Users, LiveLinks: overview.LiveLinks, Blocks: overview.Blocks, OpenReports: overview.OpenReports,
		Days: days, ReadsPerWrite: overview.ReadsPerWrite(), Sources: statesOf(v, overview.Sources), Services: statesOf(v, overview.Services),
		SignUps: overview.Sum[dailycounts.Users], Active: overview.Active, Revenue: revenueView(revenue),
	}
	if view.Setup, err = h.setupView(c, v, test); err != nil {
		return err
	}
	for _, trend := range trends {
		line := chart.View{Unit: trend.unit, Period: "Day"}
		for _, day := range overview.Days {
			line.Points = append(line.Points, chart.Point{
				Label: day.Start.Format("Mon 2 Jan 2006"), Tick: day.Start.Format("2 Jan"), Value: day.Counts[trend.measure],
			})
		}
		view.Trends = append(view.Trends, adminviews.Trend{Title: trend.title, Sum: overview.Sum[trend.measure], Chart: line})
	}
	return page.Render(c, http.StatusOK, adminviews.OverviewPage(view))
}

func revenueView(found *billing.Revenue) *adminviews.RevenueView {
	if found == nil {
		return nil
	}
	view := adminviews.RevenueView{Paying: found.Paying, Ending: found.Ending, Unknown: found.Unknown, Cancellations: found.Cancellations}
	for _, sum := range found.Monthly {
		view.Monthly = append(view.Monthly, sum.String())
	}
	return &view
}

func statesOf(v layout.Viewer, found []reputation.State) (states []adminviews.SourceState) {
	for _, source := range found {
		states = append(states, adminviews.SourceState{
			Name: source.Name, Health: string(source.Health), Detail: source.Detail,
			Tone: healthTones[source.Health], At: v.OptionalMoment(source.At),
			HeldBack: source.HeldBack,
		})
	}
	return states
}
