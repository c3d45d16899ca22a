// Package signin serves the ways in and out: providers, one-time links, passkeys, invitations and the session cookie.
package signin

import (
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/config"
	"terse/app/ratelimit"
	"terse/app/site"
	"terse/app/workspaces"
	"terse/auth"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves everything beneath /login and /auth.
type Handler struct {
	Sessions    *auth.Sessions
	LoginLinks  *auth.LoginLinks
	MailedLinks *auth.MailedLinks
	Passkeys    *auth.Passkeys
	ReturnPaths *auth.ReturnPaths
	Providers   auth.Providers
	Accounts    *accounts.Service
	Workspaces  *workspaces.Service
	Site        *site.Service
	Limits      *ratelimit.Service
	Pages       *layout.Pages
	Config      *config.Config
	// Log gets the reason why a provider failed, which the page leaves out.
	Log *slog.Logger
}

// Mount adds the routes.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Login, h.login)
	routes.Add(http.MethodHead, paths.Login, h.login)
	routes.GET(auth.LoginLinkPath+":token", h.onLink(h.showLink, h.showMailedLink), h.limit)
	routes.POST(auth.LoginLinkPath+":token", h.onLink(h.spendLink, h.spendMailedLink), h.limit)
	routes.GET(paths.EmailSignIn, func(c echo.Context) error { return c.Redirect(http.StatusSeeOther, paths.Login) })
	routes.POST(paths.EmailSignIn, h.mailLink, h.limit)
	routes.POST(paths.PasskeyOptions(paths.PasskeySignIn), h.passkeyOptions, h.limit)
	routes.POST(paths.PasskeySignIn, h.signInByPasskey, h.limit)
	routes.POST(paths.EndLook, h.endLook)
	routes.GET("/auth/:provider", h.begin, h.limit)
	routes.GET("/auth/:provider/callback", h.callback, h.limit)
	routes.POST(paths.Settings+"/providers/:provider/connect", h.beginConnecting, h.Require, h.limit)
	routes.POST(paths.Logout, h.logout)
}

func (h *Handler) limit(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.Limits.SignIn(c.Request().Context(), page.Address(c)); err != nil {
			return err
		}
		return next(c)
	}
}
