// Package signin serves the ways in and out: providers, one-time links and the session cookie.
package signin

import (
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/config"
	"terse/app/ratelimit"
	"terse/auth"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves everything beneath /login and /auth.
type Handler struct {
	Sessions    *auth.Sessions
	LoginLinks  *auth.LoginLinks
	ReturnPaths *auth.ReturnPaths
	Providers   auth.Providers
	Accounts    *accounts.Service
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
	routes.GET(auth.LoginLinkPath+":token", h.showLink, h.limit)
	routes.POST(auth.LoginLinkPath+":token", h.spendLink, h.limit)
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

func (h *Handler) login(c echo.Context) error {
	if _, signedIn := auth.ActorFrom(c.Request().Context()); signedIn {
		return h.resume(c, returnPath(c.QueryParam("next")), "")
	}
	next, err := h.remember(c, c.QueryParam("next"))
	if err != nil {
		return err
	}
	return h.showLogin(c, http.StatusOK, next, "")
}

// showLogin also answers a sign-in that failed, so that the way to try again is beside the reason.
func (h *Handler) showLogin(c echo.Context, status int, next, problem string) error {
	view := signinviews.LoginView{Problem: problem}
	next = h.orRemembered(c, next)
	for _, provider := range h.Providers {
		view.Providers = append(view.Providers, signinviews.LoginProvider{Name: provider.Name, Href: withNext(provider.StartURL, next)})
	}
	return page.Render(c, status, signinviews.Login(view))
}
