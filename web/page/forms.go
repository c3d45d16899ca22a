package framed

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/views"
)

// Sent is the fields of the form that was posted.
func Sent(c echo.Context) (url.Values, error) {
	sent, err := c.FormParams()
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "The form could not be read. Reload the page and try again.")
	}
	return sent, nil
}

// Unchanged is Finish for a form that had nothing to save.
func (p *Pages) Unchanged(c echo.Context, path string) error {
	return p.Finish(c, path, views.Success, "Nothing was changed.")
}
