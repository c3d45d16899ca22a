// Package settings serves the Settings page and what users do there: API keys, time zone, ways to sign in, login sessions,
// and downloading or deleting their data.
package settings

import (
	"log/slog"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/config"
	"terse/app/site"
	"terse/app/userdata"
	"terse/auth"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Accounts    *accounts.Service
	Config      *config.Config
	Log         *slog.Logger
	Now         func() time.Time
	Pages       *layout.Pages
	Providers   auth.Providers
	Keys        *auth.Keys
	Passkeys    *auth.Passkeys
	MailedLinks *auth.MailedLinks
	Site        *site.Service
	Sessions    *auth.Sessions
	UserData    *userdata.Service
	// SessionToken reads the request's session cookie.
	SessionToken func(echo.Context) string
}

// Mount adds the routes of a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Settings, h.showSettings)
	routes.POST(paths.Settings+"/zone", h.setZone)
	routes.GET(paths.Connect, h.showConnect)
	routes.POST(paths.Keys, h.createKey)
	routes.POST(paths.Keys+"/:id/revoke", h.revokeKey)
	routes.POST(paths.Settings+"/providers/:provider/disconnect", h.disconnect)
	routes.POST(paths.PasskeyOptions(paths.Passkeys), h.passkeyOptions)
	routes.POST(paths.Passkeys, h.addPasskey)
	routes.POST(paths.Passkeys+"/:id/rename", h.renamePasskey)
	routes.POST(paths.Passkeys+"/:id/remove", h.removePasskey)
	routes.POST(paths.ConfirmAddress, h.confirmAddress)
	routes.POST(paths.Settings+"/sessions/:id/end", h.endSession)
	routes.POST(paths.Settings+"/sessions/end-others", h.endOtherSessions)
	routes.GET(paths.Settings+"/download", h.download)
	routes.POST(paths.Settings+"/delete", h.deleteAccount)
}

// MountPublic adds the routes that take no cookie, and so need no CSRF token.
func (h *Handler) MountPublic(routes page.Routes) {
	routes.GET(paths.DeletionReceipt(":code"), h.showReceipt)
	if _, offered := h.Providers.Find("facebook"); offered {
		routes.POST("/auth/facebook/deletion", h.facebookDeletion)
	}
}
