package analytics

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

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

func (s reportState) exports() []analyticsviews.Choice {
	export := func(label, part string) analyticsviews.Choice {
		return analyticsviews.Choice{Label: label, Href: s.scoped(paths.AnalyticsExport, s.with("report", part).with(chartParam, "").query)}
	}
	choices := []analyticsviews.Choice{export("Clicks over time", analytics.SeriesPart)}
	if s.ranksLinks {
		choices = append(choices, export("Links", analytics.LinksPart))
	}
	for _, dimension := range shownDimensions {
		part := analytics.Names[dimension].Part
		choices = append(choices, export(ui.Capital(part), part))
	}
	return choices
}
