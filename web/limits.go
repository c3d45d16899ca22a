package web

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/ratelimit"
	"terse/web/page"
)

// limitRequests spends the general allowance, and lists in the headers every allowance that the request draws on.
func (s Site) limitRequests(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		ctx := ratelimit.Watch(c.Request().Context(), func(left ratelimit.Allowance) {
			prepend(header, "RateLimit-Policy", fmt.Sprintf("%q;q=%d;w=%.0f", left.Name, left.Limit, left.Window.Seconds()))
			prepend(header, "RateLimit", fmt.Sprintf("%q;r=%d;t=%.0f", left.Name, left.Remaining, left.RefillsIn.Seconds()))
		})
		c.SetRequest(c.Request().WithContext(ctx))
		if err := s.Limits.Request(ctx, page.Address(c)); err != nil {
			return err
		}
		return next(c)
	}
}

// prepend puts the general allowance last, and one that refuses the request first.
func prepend(header http.Header, name, item string) {
	if rest := header.Get(name); rest != "" {
		item += ", " + rest
	}
	header.Set(name, item)
}
