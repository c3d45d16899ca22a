package visit

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/paths"
	"terse/views/ui"
	visitviews "terse/views/visit"
	"terse/web/layout"
	"terse/web/page"
)

// MountReports adds the form by which anyone reports a link, to routes that guard forms.
func (h *Handler) MountReports(routes page.Routes) {
	routes.GET(paths.Report, func(c echo.Context) error {
		return drawReport(c, moderation.Complaint{Link: c.QueryParam("link")}, layout.Refusal{})
	})
	routes.POST(paths.Report, h.report)
	routes.GET(paths.ReportSent, func(c echo.Context) error { return page.Render(c, http.StatusOK, visitviews.ReportSent()) })
}

func (h *Handler) report(c echo.Context) error {
	ctx := c.Request().Context()
	complaint := moderation.Complaint{Link: c.FormValue("link"), Category: c.FormValue("category"), Words: c.FormValue("words")}
	err := h.Moderation.Report(ctx, page.Address(c), complaint)
	if err == nil {
		return c.Redirect(http.StatusSeeOther, paths.ReportSent)
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return drawReport(c, complaint, refused)
}

func drawReport(c echo.Context, complaint moderation.Complaint, refused layout.Refusal) error {
	view := visitviews.ReportView{
		CSRF: page.CSRF(c), Link: complaint.Link, Category: complaint.Category, Words: complaint.Words, Problem: refused.Problem,
	}
	for _, category := range moderation.Categories {
		view.Categories = append(view.Categories, ui.Option{Value: category.Name, Label: category.Label})
	}
	return page.Render(c, refused.Status(), visitviews.ReportPage(view))
}
