package layout

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/views/ui"
	"terse/web/page"
)

// Ask draws a question that has the same form sent again, confirmed.
// Cancelling leads to the section, unless the question says otherwise.
func (p *Pages) Ask(c echo.Context, section string, question ui.QuestionView) error {
	v, err := p.Viewer(c, section)
	if err != nil {
		return err
	}
	return v.Ask(c, question)
}

// Ask is Pages.Ask for a handler that has read its viewer already.
func (v Viewer) Ask(c echo.Context, question ui.QuestionView) error {
	question.Frame, question.Action, question.Cancel = v.Frame, c.Request().URL.RequestURI(), cmp.Or(question.Cancel, v.Frame.Section)
	return page.Render(c, cmp.Or(question.Status, http.StatusOK), ui.QuestionPage(question))
}
