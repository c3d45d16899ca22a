// Package account serves what users do with their own account: ways to sign in, login sessions,
// the download and deletion.
package account

import (
	"log/slog"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/config"
	"terse/app/erasure"
	"terse/app/takeout"
	"terse/auth"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const (
	settingsPath = "/app/settings"
	receiptPath  = "/auth/deletions/"
)

// Handler serves the account's routes.
type Handler struct {
	Accounts  *accounts.Service
	Sessions  *auth.Sessions
	Providers auth.Providers
	Erasure   *erasure.Service
	Takeout   takeout.Service
	Pages     *framed.Pages
	Config    *config.Config
	Log       *slog.Logger
	// SessionToken reads the request's session cookie.
	SessionToken func(echo.Context) string
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.POST(settingsPath+"/providers/:provider/disconnect", h.disconnect)
	routes.POST(settingsPath+"/sessions/:id/end", h.endSession)
	routes.POST(settingsPath+"/sessions/end-others", h.endOtherSessions)
	routes.GET(settingsPath+"/download", h.download)
	routes.POST(settingsPath+"/delete", h.deleteAccount)
}

// MountPublic adds the routes that take no cookie, and so need no CSRF token.
func (h *Handler) MountPublic(routes page.Routes) {
	routes.GET(receiptPath+":code", h.showReceipt)
	if _, offered := h.Providers.Find("facebook"); offered {
		routes.POST("/auth/facebook/deletion", h.facebookDeletion)
	}
}

// View is the account's part of the Settings page.
func (h *Handler) View(c echo.Context, v framed.Viewer) (view views.AccountView, err error) {
	if view.Ways, err = h.waysIn(c, v); err != nil {
		return view, err
	}
	user, err := h.Accounts.Find(c.Request().Context(), framed.FormatID(v.UserID))
	if err != nil {
		return view, err
	}
	if user.EmailKey == nil {
		view.Unvouched = user.Email
	}
	view.Sessions, err = h.sessions(c, v)
	return view, err
}
