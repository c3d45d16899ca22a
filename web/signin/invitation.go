package signin

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/workspaces"
	"terse/auth"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	signinviews "terse/views/signin"
	"terse/web/page"
)

// RequireOrSignUp is Require for an invitation's routes, which also take the sign-in page's form that makes an account.
func (h *Handler) RequireOrSignUp(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		_, signedIn := auth.ActorFrom(c.Request().Context())
		if sent, err := page.Sent(c); err == nil && !signedIn && c.Request().Method == http.MethodPost && sent.Has(signinviews.FieldJoinName) {
			return h.limit(h.signUp)(c)
		}
		return h.Require(next)(c)
	}
}

// invitationView is nil unless the next page is an invitation.
func (h *Handler) invitationView(c echo.Context, next string) (*signinviews.InvitationView, error) {
	token, request := paths.InvitationToken(next), c.Request()
	if _, signedIn := auth.ActorFrom(request.Context()); token == "" || signedIn {
		return nil, nil
	}
	offer, err := h.Workspaces.Offer(request.Context(), 0, token)
	if err != nil {
		return nil, err
	}
	view := &signinviews.InvitationView{
		Workspace: offer.Workspace, Owner: offer.Owner.Label(), CanEdit: offer.Role == models.RoleEditor, Vouched: offer.Vouches,
		Name: request.PostFormValue(signinviews.FieldJoinName), Email: offer.Email,
	}
	if !offer.Vouches {
		view.Email = cmp.Or(request.PostFormValue(signinviews.FieldJoinEmail), offer.Email)
	}
	if h.Site.Current().InvitationSignUp && !offer.AddressTaken {
		view.Action = paths.Invitation(token)
	}
	return view, nil
}

func (h *Handler) signUp(c echo.Context) error {
	token := c.Param("token")
	arrival, err := h.Workspaces.SignUp(c.Request().Context(), token,
		c.FormValue(signinviews.FieldJoinName), c.FormValue(signinviews.FieldJoinEmail))
	if refusal, ok := fault.As(err); ok && refusal.Field == "email" {
		err = refusal.On(signinviews.FieldJoinEmail)
	}
	if err != nil {
		return h.refuse(c, paths.Invitation(token), err)
	}
	return h.welcome(c, arrival, paths.Links)
}

// admit signs in whoever a provider or a mailed link stands for. Remark says what they should know of the account that they reach.
func (h *Handler) admit(c echo.Context, identity accounts.Identity, next string, remark func(accounts.SignInResult) string) error {
	ctx, next := c.Request().Context(), h.orRemembered(c, next)
	result, err := h.Accounts.SignIn(ctx, identity)
	if errors.Is(err, accounts.ErrUninvited) {
		var arrival workspaces.Arrival
		if arrival, err = h.Workspaces.Admit(ctx, identity, paths.InvitationToken(next), err); err == nil && arrival.Created {
			return h.welcome(c, arrival, next)
		}
		result = arrival.SignInResult
	}
	if errors.Is(err, accounts.ErrUninvited) {
		h.Log.InfoContext(ctx, "the rules on sign-up turned someone away", "provider", cmp.Or(identity.Provider, "e-mail"),
			"vouched", identity.Vouched, "doubt", doubt(identity))
	}
	if err != nil {
		return h.refuse(c, next, err)
	}
	return h.enter(c, auth.Entry{UserID: result.ID}, next, remark(result))
}

func doubt(identity accounts.Identity) string {
	if identity.Vouched {
		return ""
	}
	return identity.Doubt
}

// welcome starts the first login session of someone whose invitation is spent, so it does not lead back there.
func (h *Handler) welcome(c echo.Context, arrival workspaces.Arrival, next string) error {
	if err := h.startSession(c, auth.Entry{UserID: arrival.ID}); err != nil {
		return err
	}
	if paths.InvitationToken(next) != "" {
		next = paths.Links
	}
	return h.resume(c, next, "You are in "+arrival.Offer.Workspace+".")
}
