package analytics

import (
	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showAnalytics(c echo.Context) error {
	state, err := h.workspaceState(c, paths.Analytics)
	if err != nil {
		return err
	}
	report, refused, err := h.ownReport(c, state)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Analytics)
	if err != nil {
		return err
	}
	report.Share = state.shareHref()
	return page.Render(c, refused.Status(), analyticsviews.AnalyticsPage(v.Frame, report))
}

// LinkReport is the report on a link's page. The refusal is that of a range that makes no sense.
func (h *Handler) LinkReport(c echo.Context, link *links.Link) (analyticsviews.AnalyticsView, layout.Refusal, error) {
	about := reportState{path: paths.Link(link.ID), bounds: analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}}
	state, err := h.readState(c, about, layout.Zone(c))
	if err != nil {
		return analyticsviews.AnalyticsView{}, layout.Refusal{}, err
	}
	return h.ownReport(c, state)
}

// workspaceState reads the state of a page of the workspace, on which a link is one more filter.
func (h *Handler) workspaceState(c echo.Context, path string, own ...string) (reportState, error) {
	return h.readState(c, reportState{path: path, bounds: analytics.Scope{WorkspaceID: page.Actor(c).WorkspaceID}}, layout.Zone(c), own...)
}

// ownReport is a report with what only its workspace gets: the live view, the log and the exports.
func (h *Handler) ownReport(c echo.Context, state reportState) (analyticsviews.AnalyticsView, layout.Refusal, error) {
	// The live version is read first. A click between the two reads then causes a refresh, and is not missed.
	live, err := h.Analytics.Live(c.Request().Context(), state.scope(), state.filter(), "")
	if err != nil {
		return analyticsviews.AnalyticsView{}, layout.Refusal{}, err
	}
	view, _, refused, err := h.report(c, &state)
	view.Live, view.Exports, view.Workspace = new(state.liveView(live)), state.exports(), page.FormatID(state.bounds.WorkspaceID)
	view.Log = state.withoutChart().at(paths.ClickLog).href()
	if log := state.withoutChart(); state.aboutOneLink() {
		log.path = paths.LinkClicks(state.bounds.LinkID)
		view.Log = log.href()
	}
	return view, refused, err
}

func (s reportState) withoutChart() reportState { return s.with(chartParam, "").with(compareParam, "") }

func (h *Handler) report(c echo.Context, state *reportState) (analyticsviews.AnalyticsView, *analytics.Report, layout.Refusal, error) {
	typed := *state
	report, refused, err := inSomeRange(c, state, func() (*analytics.Report, error) {
		return h.Analytics.Report(c.Request().Context(), state.scope(), state.request())
	})
	if err != nil {
		return analyticsviews.AnalyticsView{}, nil, refused, err
	}
	view := state.reportView(report)
	view.Controls = typed.controls(report.Period, report.Link, refused.Problem)
	return view, report, refused, nil
}

// inSomeRange answers for the default range in place of one that makes no sense, so that the page is drawn beneath the form and its error.
func inSomeRange[T any](c echo.Context, state *reportState, ask func() (T, error)) (answer T, refused layout.Refusal, err error) {
	if answer, err = ask(); err == nil || !state.custom() {
		return answer, refused, err
	}
	if refused, err = layout.Refuse(c, err); err != nil {
		return answer, refused, err
	}
	*state = state.withoutRange()
	answer, err = ask()
	return answer, refused, err
}
