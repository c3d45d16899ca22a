package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/utm"
)

// typedUTM is the builder's fields as they were sent.
func typedUTM(c echo.Context) utm.Values {
	form, _ := c.FormParams() // The form has been bound, which reports its errors.
	typed := utm.Values{}
	for _, name := range utm.Names {
		if form.Has(name) {
			typed[name] = form.Get(name)
		}
	}
	return typed
}

// withUTM sets only the parameters whose field was changed from the saved destination's, so that the
// builder never undoes what was typed into the address itself.
func withUTM(longURL string, typed utm.Values, saved string) string {
	changed, shown := utm.Values{}, utm.Read(saved)
	for name, value := range typed {
		if value != shown[name] {
			changed[name] = value
		}
	}
	return utm.Set(longURL, changed)
}
