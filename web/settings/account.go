package settings

import (
	"github.com/labstack/echo/v4"

	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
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
		view.Unvouched, view.CanConfirm = user.Email, h.MailedLinks.Mails()
	}
	if view.Passkeys, err = h.passkeysView(c, v); err != nil {
		return view, err
	}
	view.Sessions, err = h.sessions(c, v)
	return view, err
}

func (h *Handler) confirmAddress(c echo.Context) error {
	email, err := h.MailedLinks.RequestConfirmation(c.Request().Context(), page.Actor(c))
	if err != nil {
		return h.Pages.FinishRefused(c, paths.Settings, err)
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "We are writing to "+email+". Open the link in this browser.")
}
