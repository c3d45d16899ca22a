package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"terse/app/billing"
	"terse/app/importexport"
	"terse/app/moderation"
	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/picture"
	"terse/paths"
	"terse/web/admin"
	"terse/web/api"
	"terse/web/imports"
	"terse/web/page"
)

const maxBodyBytes = 64 << 10

// largerBodies is the limit of each route that takes a file, a document or another company's event.
var largerBodies = map[string]int64{
	api.StripeEventsPath:    billing.MaxEventBytes,
	paths.AdminBlocklistAdd: moderation.MaxListBytes,
	paths.AdminSite:         admin.MaxSiteFormBytes,
	api.SitePath:            site.MaxRequestBytes,
	api.PreviewImagePath:    int64(picture.Photo.Bytes),
	api.QRLogoPath:          int64(picture.Logo.Bytes),
	api.BlocklistPath:       moderation.MaxListBytes,
}

// formsWithImages is the limit of each form that may come with a file. It has room for one that is somewhat too large, so that
// the refusal can keep what was typed.
var formsWithImages = map[string]int64{
	paths.Links:          2 * int64(picture.Photo.Bytes),
	paths.Links + "/:id": 2 * int64(picture.Photo.Bytes),
	paths.QRStyle:        2 * int64(picture.Logo.Bytes),
}

func bodyLimit(c echo.Context) int64 {
	if strings.HasPrefix(c.Request().Header.Get(echo.HeaderContentType), echo.MIMEMultipartForm) && formsWithImages[c.Path()] > 0 {
		return formsWithImages[c.Path()]
	}
	return cmp.Or(largerBodies[c.Path()], maxBodyBytes)
}

// streamedBodies is the limit of each route that reads its own body, with page.Receive.
var streamedBodies = map[string]int64{
	api.ImportsPath: importexport.MaxBytes,
	paths.Imports:   imports.MaxFormBytes,
}

func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if streamed := streamedBodies[c.Path()]; streamed > 0 {
			c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, streamed)
		} else if err := page.Buffer(c, bodyLimit(c)); err != nil {
			return err
		}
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
