package analytics

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/internal/spreadsheet"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

const partParam = "report"

func (h *Handler) exportState(c echo.Context, own ...string) (reportState, error) {
	state, err := h.workspaceState(c, paths.Analytics, own...)
	page.NameIgnored(c, state.ignored)
	return state, err
}

func (h *Handler) exportAnalytics(c echo.Context) error {
	state, err := h.exportState(c, partParam)
	if err != nil {
		return err
	}
	file, err := h.Analytics.Export(c.Request().Context(), state.scope(), state.request(), c.QueryParam(partParam), analytics.Screen{
		CountryNames: true, Points: state.drawn, LineName: lineHeading, Measure: state.measure().of,
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, page.Attachment(file.FileName))
	return c.Blob(http.StatusOK, analytics.CSVType, spreadsheet.MarkedIfNeeded(file.Content))
}

func (s reportState) exports() (choices []analyticsviews.Choice) {
	add := func(state reportState, label, part string) {
		choices = append(choices, analyticsviews.Choice{Label: label, Href: state.with(partParam, part).at(paths.AnalyticsExport).href()})
	}
	add(s, "Clicks over time", analytics.SeriesPart)
	if s = s.withoutChart(); !s.aboutOneLink() {
		add(s, "Links", analytics.LinksPart)
		for facet, name := range analytics.FacetNames {
			add(s, facetTitles[facet], name.Part)
		}
	}
	for _, dimension := range analytics.LoggedDimensions {
		part := analytics.Names[dimension].Part
		add(s, ui.Capital(part), part)
	}
	add(s, "Events", analytics.EventsPart)
	add(s, "Weekdays and hours", analytics.HoursPart)
	return choices
}
