package web

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"terse/app/billing"
	"terse/app/fault"
	"terse/app/moderation"
	"terse/app/transfer"
	"terse/views"
	"terse/views/adminviews"
	"terse/web/api"
	"terse/web/imports"
	"terse/web/page"
)

const maxBodyBytes = 64 << 10

// largerBodies is the limit of each route that takes a file or another company's event.
var largerBodies = map[string]int64{
	api.StripeEventsPath:   billing.MaxEventBytes,
	adminviews.AddListPath: moderation.MaxListBytes,
	api.BlocklistPath:      moderation.MaxListBytes,
}

// streamedBodies is the limit of each route that reads its own body, with page.Receive.
var streamedBodies = map[string]int64{
	api.ImportsPath:   transfer.MaxBytes,
	views.ImportsPath: imports.MaxFormBytes,
}

func bodyTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "The request is larger than the limit of %s.", humanize.IBytes(uint64(limit)))
}

// limitBody reads the body up front, so that one past the limit is refused and never half understood.
func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request, limit := c.Request(), cmp.Or(largerBodies[c.Path()], maxBodyBytes)
		if streamed := streamedBodies[c.Path()]; streamed > 0 {
			request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, streamed)
			return next(c)
		}
		if request.ContentLength > limit {
			return bodyTooLarge(limit)
		}
		if encoding := request.Header.Get(echo.HeaderContentEncoding); encoding != "" && encoding != "identity" {
			return echo.NewHTTPError(http.StatusUnsupportedMediaType, "Send the body uncompressed.")
		}
		body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, limit))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return bodyTooLarge(limit)
		}
		if err != nil {
			return page.ErrCutShort
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		return next(c)
	}
}

// compress leaves ranges alone, since their offsets count the bytes of the plain file.
var compress = middleware.GzipWithConfig(middleware.GzipConfig{
	Skipper: func(c echo.Context) bool { return c.Request().Header.Get("Range") != "" },
})

func protectHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		page.Protect(c.Response().Header())
		return next(c)
	}
}

func csrf(secure bool) echo.MiddlewareFunc {
	const cookieSeconds = 30 * 24 * 60 * 60
	return middleware.CSRFWithConfig(middleware.CSRFConfig{
		TokenLookup:    "header:X-CSRF-Token,form:_csrf",
		CookiePath:     "/",
		CookieMaxAge:   cookieSeconds,
		CookieSecure:   secure,
		CookieHTTPOnly: true,
		CookieSameSite: http.SameSiteLaxMode,
		ErrorHandler: func(error, echo.Context) error {
			return fault.New(fault.Forbidden, "This form is out of date, or came from another site. Go back, reload the page and try again.")
		},
	})
}
