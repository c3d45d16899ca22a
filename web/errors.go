package web

import (
	"github.com/labstack/echo/v4"

	publicviews "terse/views/public"
	"terse/web/api"
	"terse/web/page"
)

// answerError turns any handler's error into a problem for programs, or a page for people.
func (s Site) answerError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	failure := page.Explain(c, err, s.Log)
	if api.Owns(c.Request().URL.Path) {
		err = s.API.WriteProblem(c, failure)
	} else {
		err = page.Render(c, failure.Status, publicviews.ErrorPage(publicviews.ErrorView{Status: failure.Status, Message: failure.Message}))
	}
	if err != nil {
		s.Log.Debug("an error could not be sent", "error", err)
	}
}
