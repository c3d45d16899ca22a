package web

import (
	"github.com/labstack/echo/v4"

	publicviews "terse/views/public"
	"terse/web/api"
	"terse/web/compat/shlink"
	"terse/web/compat/yourls"
	"terse/web/page"
)

// answerErrors turns any handler's error into what its API's clients expect, or a page for people. A custom domain has no
// dashboard to lead back to, and none of Terse's own API.
func (s Site) answerErrors(customDomain bool) echo.HTTPErrorHandler {
	return func(err error, c echo.Context) {
		if c.Response().Committed {
			return
		}
		switch path := c.Request().URL.Path; {
		case shlink.Owns(path):
			err = s.Shlink.WriteError(c, err)
		case yourls.Owns(path):
			err = s.YOURLS.WriteError(c, err)
		case api.Owns(path) && !customDomain:
			err = s.API.WriteProblem(c, page.Explain(c, err, s.Log))
		default:
			failure := page.Explain(c, err, s.Log)
			view := publicviews.ErrorView{Status: failure.Status, Message: failure.Message, NoDashboard: customDomain}
			err = page.Render(c, failure.Status, publicviews.ErrorPage(view))
		}
		if err != nil {
			s.Log.Debug("an error could not be sent", "error", err)
		}
	}
}
