package page

import (
	"github.com/labstack/echo/v4"

	"terse/app/anonymous"
)

// browserHeaders are the same for a browser's forms and its scripts, and from one request to the next.
var browserHeaders = []string{"User-Agent", "Accept-Language", "Accept-Encoding", "Sec-Ch-Ua", "Sec-Ch-Ua-Mobile", "Sec-Ch-Ua-Platform"}

// Caller describes someone who has not signed in.
func Caller(c echo.Context) anonymous.Caller {
	caller := anonymous.Caller{Address: Address(c)}
	for _, name := range browserHeaders {
		caller.Browser = append(caller.Browser, c.Request().Header.Get(name))
	}
	return caller
}
