package web

import (
	"crypto/rand"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"terse/paths"
)

// requestID makes its own, since a caller's could be anything.
func requestID(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderXRequestID, rand.Text())
		return next(c)
	}
}

// logRequests logs the route and not the URL, which can hold a sign-in token or a provider's code.
func logRequests(log *slog.Logger) echo.MiddlewareFunc {
	return middleware.RequestLoggerWithConfig(middleware.RequestLoggerConfig{
		LogLatency: true, LogStatus: true, HandleError: true,
		LogValuesFunc: func(c echo.Context, v middleware.RequestLoggerValues) error {
			level := slog.LevelInfo
			if c.Path() == paths.AnalyticsLive && v.Status < http.StatusBadRequest {
				level = slog.LevelDebug
			}
			log.Log(c.Request().Context(), level, "request", "method", c.Request().Method, "route", c.Path(), "status", v.Status, "took", v.Latency,
				"request_id", c.Response().Header().Get(echo.HeaderXRequestID))
			return nil
		},
	})
}

func recoverPanics(log *slog.Logger) echo.MiddlewareFunc {
	return middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true, DisableErrorHandler: true,
		LogErrorFunc: func(_ echo.Context, err error, stack []byte) error {
			log.Error("a handler panicked", "error", err, "stack", string(stack))
			return err
		},
	})
}
