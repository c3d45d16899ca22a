package layout

import (
	"time"

	"github.com/labstack/echo/v4"

	"terse/internal/dates"
	"terse/web/page"
)

// zoneCookie is set by static/assets/time.js.
const zoneCookie = "terse_zone"

// Zone is the zone that the user chose, or else their browser's.
func Zone(c echo.Context) *time.Location {
	if chosen := page.Actor(c).TimeZone; chosen != "" {
		if zone, err := dates.Zone(chosen); err == nil {
			return zone
		}
	}
	return BrowserZone(c)
}

// BrowserZone is the zone that the browser reported, or else UTC.
func BrowserZone(c echo.Context) *time.Location {
	if cookie, err := c.Cookie(zoneCookie); err == nil {
		if zone, err := dates.Zone(cookie.Value); err == nil {
			return zone
		}
	}
	return time.UTC
}
