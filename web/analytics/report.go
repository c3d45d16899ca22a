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
	state, err := h.workspaceState(c)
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
	return page.Render(c, refused.Status(), analyticsviews.AnalyticsPage(v.Frame, report))
}

// LinkReport is the report on a link's page. The refusal is that of a range that makes no sense.
func (h *Handler) LinkReport(c echo.Context, link *links.Link) (analyticsviews.AnalyticsView, layout.Refusal, error) {
	state, err := h.readState(c, paths.Link(link.ID), analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}, layout.Zone(c))
	if err != nil {
		return analyticsviews.AnalyticsView{}, layout.Refusal{}, err
	}
	return h.ownReport(c, state)
}

// workspaceState reads the state of the workspace's page, on which a link is one more filter.
func (h *Handler) workspaceState(c echo.Context) (reportState, error) {
	state, err := h.readState(c, paths.Analytics, analytics.Scope{WorkspaceID: page.Actor(c).WorkspaceID}, layout.Zone(c))
	state.ranksLinks = true
	if id := c.QueryParam(linkParam); err == nil && id != "" {
		link, err := h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(id))
		if err != nil {
			return state, err
		}
		state.scope.LinkID, state.linkCode = link.ID, link.Code
		state.query.Set(linkParam, page.FormatID(link.ID))
	}
	return state, err
}

// ownReport is a report with what only its workspace gets: the live view and the exports.
func (h *Handler) ownReport(c echo.Context, state reportState) (analyticsviews.AnalyticsView, layout.Refusal, error) {
	// The live version is read first. A click between the two reads then causes a refresh, and is not missed.
	live, err := h.Analytics.Live(c.Request().Context(), state.scope, "")
	if err != nil {
		return analyticsviews.AnalyticsView{}, layout.Refusal{}, err
	}
	view, refused, err := h.report(c, &state)
	view.Live, view.Exports, view.Workspace = new(state.liveView(live)), state.exports(), page.FormatID(state.scope.WorkspaceID)
	return view, refused, err
}

// report draws a range that makes no sense as the default one, beneath the form and its error.
func (h *Handler) report(c echo.Context, state *reportState) (analyticsviews.AnalyticsView, layout.Refusal, error) {
	var refused layout.Refusal
	ctx, typed := c.Request().Context(), *state
	report, err := h.Analytics.Report(ctx, state.scope, state.request())
	if err != nil {
		if refused, err = layout.Refuse(c, err); err != nil {
			return analyticsviews.AnalyticsView{}, refused, err
		}
		*state = state.withoutRange()
		if report, err = h.Analytics.Report(ctx, state.scope, state.request()); err != nil {
			return analyticsviews.AnalyticsView{}, refused, err
		}
	}
	view := state.reportView(report)
	view.Ranges, view.Custom = typed.rangeControls(report.Period, refused.Problem)
	return view, refused, nil
}
