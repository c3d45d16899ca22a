package page

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/auth"
	"terse/internal/fault"
)

// KeyHeader carries an API key wherever Authorization can.
const KeyHeader = "X-Api-Key"

// ErrNoKey answers a request that needs an API key and has none.
var ErrNoKey = fault.New(fault.Unauthorized,
	"Send an API key as \"Authorization: Bearer KEY\" or as \"X-Api-Key: KEY\". Keys are made in Settings.")

// Key is the API key in a request's headers, or empty. KeyHeader comes first, since a proxy may use Authorization for itself.
func Key(header http.Header) string {
	if key := header.Get(KeyHeader); key != "" {
		return key
	}
	if scheme, key, _ := strings.Cut(header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	return ""
}

// Authenticate makes a key's holder the request's Actor.
func Authenticate(c echo.Context, keys *auth.Keys, key string) (access.Actor, error) {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	if key == "" {
		return access.Actor{}, ErrNoKey
	}
	request := c.Request()
	actor, err := keys.Authenticate(request.Context(), key)
	if err == nil {
		actor.Address = Address(c)
		c.SetRequest(request.WithContext(auth.WithActor(request.Context(), actor)))
	}
	return actor, err
}

// AnyOrigin lets a page on any site call a route. It is only for routes that read no cookie.
func AnyOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderAccessControlAllowOrigin, "*")
		header.Set(echo.HeaderAccessControlExposeHeaders, "*")
		return next(c)
	}
}

// Preflight answers the question that a browser asks before it sends a key to another site.
func Preflight(c echo.Context) error {
	header := c.Response().Header()
	header.Set(echo.HeaderAccessControlAllowOrigin, "*")
	header.Set(echo.HeaderAccessControlAllowMethods, "GET, POST, PUT, PATCH, DELETE")
	// The star stands for every header but Authorization, and some clients do not know it.
	header.Set(echo.HeaderAccessControlAllowHeaders, "Authorization, X-Api-Key, Content-Type, Idempotency-Key, Mcp-Protocol-Version, *")
	header.Set(echo.HeaderAccessControlMaxAge, "7200")
	return c.NoContent(http.StatusNoContent)
}
