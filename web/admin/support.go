package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/paths"
	"terse/web/page"
)

// issueLoginLink answers with the page, not a redirect, so that the token is never in a cookie.
func (h *Handler) issueLoginLink(c echo.Context, form userForm) (err error) {
	form.loginLink, err = h.LoginLinks.Issue(c.Request().Context(), page.Actor(c), form.user.ID)
	return h.drawUser(c, form, err)
}

func (h *Handler) look(c echo.Context) error {
	if err := h.Sessions.Look(c.Request().Context(), page.Actor(c), h.SessionToken(c), page.ParseID(c.Param("id"))); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.Links)
}
