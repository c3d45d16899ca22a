package page

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"
)

// Sent is the fields of the form that was posted.
func Sent(c echo.Context) (url.Values, error) {
	sent, err := c.FormParams()
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "The form could not be read. Reload the page and try again.")
	}
	return sent, nil
}

// Confirmed reports whether the form is the answer to a ui.QuestionPage.
func Confirmed(c echo.Context) bool { return c.FormValue("confirmed") != "" }

// FormatID writes an id for a path or a query.
func FormatID(id int64) string { return strconv.FormatInt(id, 10) }

// ParseID gives 0, which is nobody's id, for anything but a number. That makes it an ordinary 404.
func ParseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}
