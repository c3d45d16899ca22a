package dashboard

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/rollup"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const (
	analyticsPath = string(views.AnalyticsSection)
	exportPath    = analyticsPath + "/export"
	// workspaceParam has page.RequireRole refuse a request once another tab has switched workspace.
	workspaceParam = "_workspace"
	// LivePath is polled every second by each open analytics page.
	LivePath = analyticsPath + "/live"
)

func (h *Handler) showAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c)
	if err != nil {
		return err
	}
	report, refused, err := h.ownReport(c, state)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.AnalyticsSection)
	if err != nil {
		return err
	}
	return page.Render(c, refused.Status(), views.AnalyticsPage(v.Frame, report))
}

func (h *Handler) exportAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c)
	if err != nil {
		return err
	}
	file, err := h.Analytics.Export(c.Request().Context(), state.scope, state.request(), c.QueryParam("report"))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, page.Attachment(file.FileName))
	return c.Blob(http.StatusOK, analytics.CSVType, file.Content)
}

func (h *Handler) pollAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c)
	if err != nil {
		return err
	}
	seen := c.QueryParam("seen")
	live, err := h.Analytics.Live(c.Request().Context(), state.scope, seen)
	if err != nil {
		return err
	}
	if live.Version == seen {
		return c.NoContent(http.StatusNoContent)
	}
	return page.Render(c, http.StatusOK, views.LatestClicks(state.liveView(live)))
}

// workspaceState reads the state of the workspace's page, on which a link is one more filter.
func (h *Handler) workspaceState(c echo.Context) (reportState, error) {
	state, err := h.readState(c, analyticsPath, analytics.Scope{WorkspaceID: page.Actor(c).WorkspaceID}, framed.Zone(c))
	state.ranksLinks = true
	if id := c.QueryParam(linkParam); err == nil && id != "" {
		link, err := h.Links.Get(c.Request().Context(), page.Actor(c), framed.ParseID(id))
		if err != nil {
			return state, err
		}
		state.scope.LinkID, state.linkCode = link.ID, link.Code
		state.query.Set(linkParam, framed.FormatID(link.ID))
	}
	return state, err
}

// ownReport is a report with what only its workspace gets: the live view and the exports.
func (h *Handler) ownReport(c echo.Context, state reportState) (views.AnalyticsView, framed.Refusal, error) {
	// The live version is read first. A click between the two reads then causes a refresh, and is not missed.
	live, err := h.Analytics.Live(c.Request().Context(), state.scope, "")
	if err != nil {
		return views.AnalyticsView{}, framed.Refusal{}, err
	}
	view, refused, err := h.report(c, &state)
	view.Live, view.Exports, view.Workspace = new(state.liveView(live)), state.exports(), framed.FormatID(state.scope.WorkspaceID)
	return view, refused, err
}

// report draws a range that makes no sense as the default one, beneath the form and its error.
func (h *Handler) report(c echo.Context, state *reportState) (views.AnalyticsView, framed.Refusal, error) {
	var refused framed.Refusal
	ctx, typed := c.Request().Context(), *state
	report, err := h.Analytics.Report(ctx, state.scope, state.request())
	if err != nil {
		if refused, err = framed.Refuse(c, err); err != nil {
			return views.AnalyticsView{}, refused, err
		}
		*state = state.withoutRange()
		if report, err = h.Analytics.Report(ctx, state.scope, state.request()); err != nil {
			return views.AnalyticsView{}, refused, err
		}
	}
	view := state.reportView(report)
	view.Ranges, view.Custom = typed.rangeControls(report.Period, refused.Problem)
	return view, refused, nil
}

// scoped adds the workspace and the link to a query, for the routes that serve both the workspace's page and a link's.
func (s reportState) scoped(path string, query url.Values) string {
	query.Set(workspaceParam, framed.FormatID(s.scope.WorkspaceID))
	if s.scope.LinkID != 0 {
		query.Set(linkParam, framed.FormatID(s.scope.LinkID))
	}
	return path + "?" + query.Encode()
}

func (s reportState) exports() []views.Choice {
	export := func(label, part string) views.Choice {
		return views.Choice{Label: label, Href: s.scoped(exportPath, s.with("report", part).with(chartParam, "").query)}
	}
	choices := []views.Choice{export("Clicks over time", analytics.SeriesPart)}
	if s.ranksLinks {
		choices = append(choices, export("Links", analytics.LinksPart))
	}
	for _, dimension := range shownDimensions {
		part := analytics.Names[dimension].Part
		choices = append(choices, export(views.Capital(part), part))
	}
	return choices
}

func (s reportState) liveView(live analytics.Live) views.LiveView {
	view := views.LiveView{Poll: s.scoped(LivePath, url.Values{"seen": {live.Version}, zoneParam: {s.now.Location().String()}})}
	for _, click := range live.Clicks {
		shown := views.ClickView{
			When:    views.Moment{At: click.At.In(s.now.Location()), Now: s.now},
			Country: labelOf(rollup.Country, click.Profile[rollup.Country]), Referrer: click.Profile[rollup.Referrer],
			Browser: click.Profile[rollup.Browser], System: click.Profile[rollup.System],
		}
		if s.scope.LinkID == 0 {
			shown.Link = click.Code
		}
		view.Clicks = append(view.Clicks, shown)
	}
	return view
}
