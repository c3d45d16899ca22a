package page

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
)

// needs is what a role must have to read and to write.
type needs struct{ read, write access.Permission }

var (
	// ordinary holds for every area that is not listed, so a new route is closed to viewers' writes.
	ordinary = needs{access.ViewLinks, access.EditLinks}
	// personal areas are about the user and not the workspace. Every role has ViewLinks.
	personal = needs{access.ViewLinks, access.ViewLinks}
	// editorial areas show what was uploaded, which may hold the hashes of passwords.
	editorial = needs{access.EditLinks, access.EditLinks}
	managed   = needs{access.ViewLinks, access.ManageWorkspace}
	private   = needs{access.ManageWorkspace, access.ManageWorkspace}
)

// areas are named by the first two segments of their routes.
var areas = map[string]needs{
	paths.Settings:    personal,
	paths.Notices:     personal,
	paths.Digest:      personal,
	paths.Workspaces:  personal,
	paths.Invitations: personal,
	paths.Upgrade:     personal,
	"/v1/me":          personal,
	"/v1/notices":     personal,
	"/v1/admin":       personal,

	paths.Imports: editorial,
	"/v1/imports": editorial,

	paths.CurrentWorkspace: managed,
	paths.Members:          managed,
	paths.Domains:          managed,
	"/v1/workspace":        managed,
	"/v1/members":          managed,
	"/v1/domains":          managed,

	paths.Webhooks:    private,
	"/v1/webhooks":    private,
	"/v1/invitations": private,
}

// Permit gives the services' refusal early, before a body is read or a record looked up, so that a caller who may not
// hears that and not what else is wrong with the request. The services refuse for themselves without it.
func Permit(c echo.Context, actor access.Actor) error {
	needed, listed := areas[area(c.Path())]
	if !listed {
		needed = ordinary
	}
	if method := c.Request().Method; method == http.MethodGet || method == http.MethodHead {
		return actor.Require(needed.read)
	}
	return actor.RequireWrite(needed.write)
}

func area(route string) string {
	segments := strings.Split(route, "/")
	return strings.Join(segments[:min(len(segments), 3)], "/")
}

// RequireRole applies Permit to everything beneath /app, however it is mounted.
func RequireRole(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if actor, signedIn := auth.ActorFrom(c.Request().Context()); signedIn && strings.HasPrefix(c.Path(), paths.Dashboard) {
			if err := cmp.Or(checkSameWorkspace(c, actor), Permit(c, actor)); err != nil {
				return err
			}
		}
		return next(c)
	}
}

// checkSameWorkspace refuses a form, a poll or a download from a page that was drawn before another tab switched workspace.
func checkSameWorkspace(c echo.Context, actor access.Actor) error {
	if areas[area(c.Path())] == personal && c.Path() != paths.Keys && c.Path() != paths.Digest {
		return nil
	}
	if drawnFor := c.Request().FormValue(paths.WorkspaceParam); drawnFor != "" && drawnFor != FormatID(actor.WorkspaceID) {
		return fault.New(fault.Conflict, "That page belongs to another workspace, and this browser is now in “%s”. "+
			"Nothing was changed. Switch back, or reload the page.", actor.WorkspaceName)
	}
	return nil
}
