// Package compat holds what the APIs of other shorteners share. Each is a translation onto the services, with no rule of its own.
package compat

import (
	"github.com/labstack/echo/v4"

	"terse/app/domains"
	"terse/web/page"
)

// DefaultHost is the custom domain that a request was sent to, if its key's workspace holds that. Otherwise it is empty, for
// Terse's own host. So a client whose old shortener's domain now leads here goes on making links on that domain.
func DefaultHost(c echo.Context, hosts *domains.Directory) string {
	if site := hosts.Find(c.Request().Host); site != nil && site.WorkspaceID == page.Actor(c).WorkspaceID {
		return site.Name
	}
	return ""
}
