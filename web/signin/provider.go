package signin

import (
	"crypto/subtle"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/auth"
)

var errNoProvider = fault.New(fault.NotFound, "That way of signing in is not set up here.")

func (h *Handler) begin(c echo.Context) error {
	provider, ok := h.Providers.Find(c.Param("provider"))
	if !ok {
		return errNoProvider
	}
	next := returnPath(c.QueryParam("next"))
	address, attempt, err := provider.Begin(c.Request().Context())
	if err != nil {
		return h.providerFailed(c, provider, next, err)
	}
	h.keepAttempt(c, provider, attempt, next)
	return c.Redirect(http.StatusSeeOther, address)
}

func (h *Handler) callback(c echo.Context) error {
	provider, ok := h.Providers.Find(c.Param("provider"))
	if !ok {
		return errNoProvider
	}
	attempt, next := h.keptAttempt(c, provider)
	refusal, code := c.QueryParam("error"), c.QueryParam("code")
	// This comes before the state, which Facebook may leave out of a refusal.
	if refusal == "access_denied" {
		return h.showLogin(c, http.StatusForbidden, next,
			fmt.Sprintf("Signing in with %s was cancelled or not allowed.", provider.Name))
	}
	if attempt.State == "" || subtle.ConstantTimeCompare([]byte(attempt.State), []byte(c.QueryParam("state"))) != 1 {
		return h.showLogin(c, http.StatusBadRequest, next,
			"That sign-in has expired, or began in another tab or browser. Check that cookies are allowed, and try again.")
	}
	h.clearCookie(c, attemptCookie(provider))
	if refusal != "" || code == "" {
		return h.providerFailed(c, provider, next,
			fmt.Errorf("the callback has no code: %.80s %.300s", refusal, c.QueryParam("error_description")))
	}

	ctx := c.Request().Context()
	identity, err := provider.Finish(ctx, attempt, code)
	if err != nil {
		return h.providerFailed(c, provider, next, err)
	}
	user, err := h.Accounts.SignIn(ctx, identity)
	if err != nil {
		return err
	}
	if provider.ID == "facebook" {
		next += "#" // Facebook adds #_=_, which a browser carries on until a redirect has a fragment of its own.
	}
	return h.enter(c, user.ID, next)
}

// providerFailed keeps the cause off the page, where it could show the operator's settings.
func (h *Handler) providerFailed(c echo.Context, provider *auth.Provider, next string, cause error) error {
	h.Log.WarnContext(c.Request().Context(), "sign-in failed", "provider", provider.ID, "error", cause)
	return h.showLogin(c, http.StatusServiceUnavailable, next, fmt.Sprintf(
		"Signing in with %s did not work. Try again; if it keeps failing, the server’s log has the reason.", provider.Name))
}
