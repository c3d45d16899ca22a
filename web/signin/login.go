package signin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) login(c echo.Context) error {
	if _, signedIn := auth.ActorFrom(c.Request().Context()); signedIn {
		return h.resume(c, returnPath(c.QueryParam("next")), "")
	}
	next, err := h.remember(c, c.QueryParam("next"))
	if err != nil {
		return err
	}
	if _, err := h.invitationView(c, next); err != nil {
		h.clearCookie(c, pendingCookie)
		return h.refuse(c, paths.Links, err)
	}
	return h.showLogin(c, http.StatusOK, next, "")
}

// showLogin also answers a sign-in that failed, so that the way to try again is beside the reason.
func (h *Handler) showLogin(c echo.Context, status int, next, problem string) error {
	return h.drawLogin(c, status, next, ui.Problem{Text: problem})
}

// refuse is showLogin for a fault. Any other error comes back.
func (h *Handler) refuse(c echo.Context, next string, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	return h.drawLogin(c, refused.Status(), next, refused.Problem)
}

func (h *Handler) drawLogin(c echo.Context, status int, next string, problem ui.Problem) (err error) {
	view := signinviews.LoginView{
		CSRF: page.CSRF(c), Next: h.orRemembered(c, next), Mails: h.Site.MailsLinks(), Passkeys: h.Site.TakesPasskeys(),
		Rule: h.Site.Current().SignUpRule(), Problem: problem, Email: c.Request().PostFormValue("email"),
	}
	for _, provider := range h.Providers {
		view.Providers = append(view.Providers, signinviews.LoginProvider{Name: provider.Name, Href: withNext(provider.StartURL, view.Next)})
	}
	// An invitation that has gone leaves an ordinary sign-in page.
	if view.Invitation, err = h.invitationView(c, view.Next); err != nil && !fault.Is(err, fault.Gone) {
		return err
	}
	return page.Render(c, status, signinviews.Login(view))
}
