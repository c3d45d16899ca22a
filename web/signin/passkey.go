package signin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/auth"
)

func (h *Handler) passkeyOptions(c echo.Context) error {
	options, err := h.Passkeys.BeginSignIn(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, options)
}

func (h *Handler) signInByPasskey(c echo.Context) error {
	next := returnPath(c.FormValue("next"))
	userID, err := h.Passkeys.SignIn(c.Request().Context(), c.FormValue("answer"))
	if err != nil {
		return h.refuse(c, next, err)
	}
	return h.enter(c, auth.Entry{UserID: userID, ByPasskey: true}, next, "")
}
