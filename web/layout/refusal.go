package layout

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/views/ui"
	"terse/web/page"
)

// Refusal is why a form is drawn again. The zero value is a form that nobody has sent.
type Refusal struct {
	ui.Problem
	status int
}

// Refuse keeps a fault for the form that caused it, so that nothing typed is lost. Other errors come back.
func Refuse(c echo.Context, err error) (Refusal, error) {
	cause, ok := fault.As(err)
	if !ok || cause.Kind == fault.NotFound {
		return Refusal{}, err
	}
	problem := ui.Problem{Field: cmp.Or(cause.Part, cause.Field), Text: cause.Message, Citations: cause.Citations}
	return Refusal{Problem: problem, status: page.Refuse(c, cause)}, nil
}

// Status is that of the page that draws the form.
func (r Refusal) Status() int { return cmp.Or(r.status, http.StatusOK) }
