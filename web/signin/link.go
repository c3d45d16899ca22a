package signin

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/auth"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/web/layout"
	"terse/web/page"
)

// onLink gives a token to the handler of its kind of link. Both kinds have the same path.
func (h *Handler) onLink(issued echo.HandlerFunc, mailed func(echo.Context, models.MailedLink) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		link, err := h.MailedLinks.Inspect(c.Request().Context(), c.Param("token"))
		switch {
		case errors.Is(err, auth.ErrDeadLoginLink):
			return issued(c)
		case err != nil:
			return err
		}
		return mailed(c, link)
	}
}

func (h *Handler) showLink(c echo.Context) error {
	offer, err := h.LoginLinks.Inspect(c.Request().Context(), c.Param("token"))
	if err != nil {
		return h.refuseLink(c, err)
	}
	if offer.FirstAdmin {
		view := signinviews.FirstAdminView{CSRF: page.CSRF(c), Purpose: h.Site.Current().Purpose}
		return page.Render(c, http.StatusOK, signinviews.FirstAdmin(view))
	}
	account := cmp.Or(offer.Actor.Email, offer.Actor.Name, access.Unnamed(offer.Actor.UserID))
	return page.Render(c, http.StatusOK, signinviews.LoginLink(signinviews.LoginLinkView{CSRF: page.CSRF(c), Account: account}))
}

func (h *Handler) spendLink(c echo.Context) error {
	founder := auth.Founder{Email: c.FormValue("email"), Purpose: c.FormValue("purpose")}
	userID, err := h.LoginLinks.Spend(c.Request().Context(), c.Param("token"), founder)
	if refusal, ok := fault.As(err); ok && refusal.Field != "" {
		refused, _ := layout.Refuse(c, refusal) // It returns no error for a fault on a field.
		return page.Render(c, refused.Status(), signinviews.FirstAdmin(signinviews.FirstAdminView{
			CSRF: page.CSRF(c), Email: founder.Email, Purpose: founder.Purpose, Problem: refused.Problem,
		}))
	}
	if err != nil {
		return h.refuseLink(c, err)
	}
	if founder.Purpose != "" { // The overview has the checklist of what is left.
		return h.enter(c, auth.Entry{UserID: userID}, paths.Admin, "")
	}
	return h.enter(c, auth.Entry{UserID: userID}, paths.Links, "")
}

func (h *Handler) refuseLink(c echo.Context, err error) error {
	if fault.Is(err, fault.Gone) {
		return h.refuse(c, paths.Links, err)
	}
	return err
}
