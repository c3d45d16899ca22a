package signin

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/internal/fault"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/web/page"
)

func (h *Handler) showLink(c echo.Context) error {
	offer, err := h.LoginLinks.Inspect(c.Request().Context(), c.Param("token"))
	if err != nil {
		return h.refuseLink(c, err)
	}
	if offer.FirstAdmin {
		return page.Render(c, http.StatusOK, signinviews.FirstAdmin(signinviews.FirstAdminView{CSRF: page.CSRF(c)}))
	}
	account := cmp.Or(offer.Actor.Email, offer.Actor.Name, access.Unnamed(offer.Actor.UserID))
	return page.Render(c, http.StatusOK, signinviews.LoginLink(signinviews.LoginLinkView{CSRF: page.CSRF(c), Account: account}))
}

func (h *Handler) spendLink(c echo.Context) error {
	userID, err := h.LoginLinks.Spend(c.Request().Context(), c.Param("token"), c.FormValue("email"))
	if err != nil {
		return h.refuseLink(c, err)
	}
	return h.enter(c, userID, paths.Links, "")
}

func (h *Handler) refuseLink(c echo.Context, err error) error {
	refusal, ok := fault.As(err)
	switch {
	case ok && refusal.Field == "email":
		view := signinviews.FirstAdminView{CSRF: page.CSRF(c), Email: c.FormValue("email"), Error: refusal.Message}
		return page.Render(c, page.Status(refusal.Kind), signinviews.FirstAdmin(view))
	case ok && refusal.Kind == fault.Gone:
		return h.showLogin(c, http.StatusGone, paths.Links, refusal.Message)
	}
	return err
}
