package admin

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/destination"
	"terse/app/reputation"
	"terse/internal/fault"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) drawURLTest(c echo.Context, findings []reputation.Finding, cause error) error {
	return h.draw(c, cause, func(s screen) templ.Component {
		return adminviews.URLTestPage(s.Screen, findingRows(findings))
	})
}

func (h *Handler) testURL(c echo.Context) error {
	url, err := destination.Parse(c.FormValue("url"))
	if err != nil {
		return h.drawURLTest(c, nil, fault.Blame("url", err))
	}
	findings, err := h.Gate.Examine(c.Request().Context(), page.Actor(c), url)
	return h.drawURLTest(c, findings, err)
}

var outcomeTones = map[reputation.Outcome]ui.Tone{
	reputation.Clean: ui.Success, reputation.Allowed: ui.Accent, reputation.Refused: ui.Danger, reputation.Unanswered: ui.Warning,
}

func findingRows(findings []reputation.Finding) (rows []adminviews.FindingRow) {
	for _, finding := range findings {
		row := adminviews.FindingRow{
			Source: finding.Source, Detail: finding.Detail, Outcome: string(finding.Outcome), Tone: outcomeTones[finding.Outcome],
		}
		if finding.Outcome == reputation.Refused {
			row.Advisory = reputation.Advisory(finding.Source, finding.Threat)
		}
		rows = append(rows, row)
	}
	return rows
}
