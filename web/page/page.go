// Package page holds what every handler of an HTML page shares.
package page

import (
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"terse/app/access"
	"terse/auth"
)

// Routes adds routes that all pass through the same guards.
type Routes struct {
	echo   *echo.Echo
	guards []echo.MiddlewareFunc
}

// NewRoutes returns routes with no guard. Echo's own groups would also claim every unknown path, and with it the short links.
func NewRoutes(e *echo.Echo) Routes { return Routes{echo: e} }

// With returns routes that also pass through more guards.
func (r Routes) With(guards ...echo.MiddlewareFunc) Routes {
	return Routes{echo: r.echo, guards: slices.Concat(r.guards, guards)}
}

// Behind returns routes that pass through a guard before the others, so that it sees their refusals too.
func (r Routes) Behind(guard echo.MiddlewareFunc) Routes {
	return r.Unguarded().With(guard).With(r.guards...)
}

// Unguarded returns the same router's routes with no guard.
func (r Routes) Unguarded() Routes { return NewRoutes(r.echo) }

// GET adds a route that reads.
func (r Routes) GET(path string, handler echo.HandlerFunc, guards ...echo.MiddlewareFunc) {
	r.Add(http.MethodGet, path, handler, guards...)
}

// POST adds a route that writes.
func (r Routes) POST(path string, handler echo.HandlerFunc, guards ...echo.MiddlewareFunc) {
	r.Add(http.MethodPost, path, handler, guards...)
}

// Add adds a route for any method.
func (r Routes) Add(method, path string, handler echo.HandlerFunc, guards ...echo.MiddlewareFunc) *echo.Route {
	return r.echo.Add(method, path, handler, r.With(guards...).guards...)
}

// Guard wraps a handler that is routed some other way.
func (r Routes) Guard(handler echo.HandlerFunc) echo.HandlerFunc {
	for _, guard := range slices.Backward(r.guards) {
		handler = guard(handler)
	}
	return handler
}

// Render has the router's Renderer draw the whole component first, so that a failure gives an error page and not half a page.
func Render(c echo.Context, status int, component templ.Component) error {
	Protect(c.Response().Header())
	return c.Render(status, "", component)
}

// Protect sets the headers that every page has.
func Protect(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// Attachment is the Content-Disposition of a download.
func Attachment(fileName string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": fileName})
}

// CSRF is the token that a form sends back in the field _csrf.
func CSRF(c echo.Context) string {
	token, _ := c.Get(middleware.DefaultCSRFConfig.ContextKey).(string)
	return token
}

// Actor is the signed-in user, on a route that requires one.
func Actor(c echo.Context) access.Actor {
	actor, _ := auth.ActorFrom(c.Request().Context())
	return actor
}

// Address is the caller's address, taken from X-Forwarded-For only behind a trusted proxy.
func Address(c echo.Context) netip.Addr {
	address, _ := netip.ParseAddr(c.RealIP())
	return address.Unmap().WithZone("")
}

// Param unescapes a path parameter. Echo leaves it escaped when the client's escapes differ from Go's own.
func Param(c echo.Context, value string) string {
	if unescaped, err := url.PathUnescape(value); err == nil && c.Request().URL.RawPath != "" {
		return unescaped
	}
	return value
}
