package analytics

import (
	"io"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/app/links"
	"terse/internal/paging"
	"terse/internal/spreadsheet"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const cursorParam = "cursor"

func (h *Handler) showLog(c echo.Context) error {
	state, err := h.workspaceState(c, paths.ClickLog, cursorParam)
	if err != nil {
		return err
	}
	view, refused, err := h.logView(c, state.at(paths.ClickLog))
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Analytics)
	if err != nil {
		return err
	}
	return page.Render(c, refused.Status(), analyticsviews.LogPage(v.Frame, view))
}

// LinkLog is the log on a link's page. The refusal is that of a range that makes no sense.
func (h *Handler) LinkLog(c echo.Context, link *links.Link) (analyticsviews.LogView, layout.Refusal, error) {
	about := reportState{path: paths.LinkClicks(link.ID), bounds: analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}}
	state, err := h.readState(c, about, layout.Zone(c), cursorParam)
	if err != nil {
		return analyticsviews.LogView{}, layout.Refusal{}, err
	}
	return h.logView(c, state)
}

func (h *Handler) logView(c echo.Context, state reportState) (analyticsviews.LogView, layout.Refusal, error) {
	typed, cursor := state, c.QueryParam(cursorParam)
	found, refused, err := inSomeRange(c, &state, func() (analytics.LogPage, error) {
		return h.Analytics.Log(c.Request().Context(), state.scope(), state.request(), paging.Window{Cursor: cursor})
	})
	if err != nil {
		return analyticsviews.LogView{}, refused, err
	}
	view := analyticsviews.LogView{
		Controls: typed.controls(found.Period, found.Link, refused.Problem), Caption: caption(found.Period),
		Report: state.at(paths.Analytics).href(), Export: state.at(paths.ClickLogExport).href(), Clicks: state.clickViews(found.Items),
	}
	if cursor != "" {
		view.Newest = state.href()
	}
	if found.NextCursor != "" {
		view.Older = state.with(cursorParam, found.NextCursor).href()
	} else if state.reachesPast(found.Retention, found.Period.From) {
		view.Caveat = "The log leaves out clicks " + state.tooOld(found.Retention) + "."
	}
	return view, refused, nil
}

func (s reportState) clickViews(logged []analytics.LoggedClick) (views []analyticsviews.ClickView) {
	for _, click := range logged {
		names := &click.Profile
		shown := analyticsviews.ClickView{
			When: ui.Moment{At: click.At.In(s.now.Location()), Now: s.now}, Country: labelOf(clicks.Country, names[clicks.Country]),
			Place:    joinKnown(", ", names[clicks.City], names[clicks.Region]),
			Referrer: names[clicks.Referrer], Device: names[clicks.Device], Browser: names[clicks.Browser], System: names[clicks.System],
			Route: joinKnown(" · ", names[clicks.Source], labelOf(clicks.Destination, names[clicks.Destination]).Text),
		}
		if s.scope().LinkID == 0 {
			shown.Link, shown.Title, shown.Href = click.Link.Name(), click.Link.Title, paths.Link(click.LinkID)
		}
		views = append(views, shown)
	}
	return views
}

func joinKnown(separator string, names ...string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })), separator)
}

func (h *Handler) exportLog(c echo.Context) error {
	state, err := h.exportState(c)
	if err != nil {
		return err
	}
	file, err := h.Analytics.ExportLog(state.scope(), state.request())
	if err != nil {
		return err
	}
	return page.Download(c, h.Log, analytics.CSVType, file.FileName, func(to io.Writer) error {
		return file.Write(c.Request().Context(), spreadsheet.ForExcel(to))
	})
}
