package web

import (
	"time"

	"github.com/labstack/echo/v4"

	"terse/internal/metrics"
	"terse/web/visit"
)

// measure is the one middleware that visits pass through, and only when metrics are on.
func measure(m *metrics.Metrics) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			start := time.Now()
			if earlier := visit.DecidedIn(c.Request().Context()); earlier != nil {
				start = earlier.Started
			}
			if err := next(c); err != nil {
				c.Error(err)
			}
			route := c.Path()
			if route == "/*" {
				route = visit.Route
			}
			m.Request(route, c.Response().Status, time.Since(start))
			return nil
		}
	}
}
