package visit

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const reportSentPath = "/report/sent"

// MountReports adds the form by which anyone reports a link, to routes that guard forms.
func (h *Handler) MountReports(routes page.Routes) {
	routes.GET("/report", func(c echo.Context) error {
		return drawReport(c, moderation.Complaint{Link: c.QueryParam("link")}, framed.Refusal{})
	})
	routes.POST("/report", h.report)
	routes.GET(reportSentPath, func(c echo.Context) error { return page.Render(c, http.StatusOK, views.ReportSent()) })
}

func (h *Handler) report(c echo.Context) error {
	ctx := c.Request().Context()
	complaint := moderation.Complaint{Link: c.FormValue("link"), Category: c.FormValue("category"), Words: c.FormValue("words")}
	err := h.Limits.Report(ctx, page.Address(c))
	if err == nil {
		err = h.Moderation.Report(ctx, complaint)
	}
	if err == nil {
		return c.Redirect(http.StatusSeeOther, reportSentPath)
	}
	refused, err := framed.Refuse(c, err)
	if err != nil {
		return err
	}
	return drawReport(c, complaint, refused)
}

func drawReport(c echo.Context, complaint moderation.Complaint, refused framed.Refusal) error {
	return page.Render(c, refused.Status(), views.ReportPage(page.CSRF(c), complaint, refused.Problem))
}
