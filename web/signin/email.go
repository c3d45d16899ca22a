package signin

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/auth"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) mailLink(c echo.Context) error {
	next, err := h.remember(c, c.FormValue("next"))
	if err != nil {
		return err
	}
	next, email := h.orRemembered(c, next), strings.TrimSpace(c.FormValue("email"))
	if err := h.MailedLinks.Request(c.Request().Context(), page.Address(c), email, next); err != nil {
		return h.refuse(c, next, err)
	}
	return page.Render(c, http.StatusOK, signinviews.MailSent(signinviews.MailSentView{
		Email: email, Rule: h.Site.Current().SignUpRule(), Minutes: int(auth.LoginLinkLifetime.Minutes()), Again: withNext(paths.Login, next),
	}))
}

func (h *Handler) showMailedLink(c echo.Context, link models.MailedLink) error {
	view := signinviews.LoginLinkView{CSRF: page.CSRF(c), Account: link.Email}
	switch actor, signedIn := auth.ActorFrom(c.Request().Context()); {
	case link.UserID == nil:
		_, err := h.Accounts.Find(c.Request().Context(), link.Email)
		if view.New = fault.Is(err, fault.NotFound); err != nil && !view.New {
			return err
		}
		return page.Render(c, http.StatusOK, signinviews.LoginLink(view))
	case !signedIn:
		return h.askToSignInFirst(c)
	case actor.UserID != *link.UserID:
		return auth.ErrAnotherAccount
	}
	return page.Render(c, http.StatusOK, signinviews.ConfirmAddress(view))
}

func (h *Handler) spendMailedLink(c echo.Context, link models.MailedLink) error {
	ctx := c.Request().Context()
	if link.UserID != nil {
		return h.confirmAddress(c)
	}
	link, err := h.MailedLinks.Spend(ctx, c.Param("token"))
	if err != nil {
		return h.refuseLink(c, err)
	}
	return h.admit(c, accounts.Identity{Email: link.Email, Vouched: true}, link.Next, func(accounts.SignInResult) string { return "" })
}

func (h *Handler) confirmAddress(c echo.Context) error {
	actor, signedIn := auth.ActorFrom(c.Request().Context())
	if !signedIn {
		return h.askToSignInFirst(c)
	}
	link, err := h.MailedLinks.Confirm(c.Request().Context(), actor, c.Param("token"))
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, link.Email+" is confirmed.")
}

func (h *Handler) askToSignInFirst(c echo.Context) error {
	return h.showLogin(c, http.StatusUnauthorized, paths.Settings,
		"That link confirms an address, and does not sign you in. Sign in to the account that asked for it, then open the link again.")
}
