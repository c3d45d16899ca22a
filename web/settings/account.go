package settings

import (
	"github.com/labstack/echo/v4"

	settingsviews "terse/views/settings"
	"terse/web/layout"
	"terse/web/page"
)

// accountView is the account's part of the Settings page.
func (h *Handler) accountView(c echo.Context, v layout.Viewer) (view settingsviews.AccountView, err error) {
	if view.Ways, err = h.waysIn(c, v); err != nil {
		return view, err
	}
	user, err := h.Accounts.Find(c.Request().Context(), page.FormatID(v.UserID))
	if err != nil {
		return view, err
	}
	if user.EmailKey == nil {
		view.Unvouched = user.Email
	}
	view.Sessions, err = h.sessions(c, v)
	return view, err
}
