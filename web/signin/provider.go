package signin

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/auth"
	"terse/internal/fault"
)

var errNoProvider = fault.New(fault.NotFound, "That way of signing in is not set up here.")

func (h *Handler) begin(c echo.Context) error {
	provider, ok := h.Providers.Find(c.Param("provider"))
	if !ok {
		return errNoProvider
	}
	next, err := h.remember(c, c.QueryParam("next"))
	if err != nil {
		return err
	}
	address, attempt, err := provider.Begin(c.Request().Context())
	if err != nil {
		return h.providerFailed(c, provider, next, err)
	}
	h.keepAttempt(c, provider, keptAttempt{Attempt: attempt, next: next})
	return c.Redirect(http.StatusSeeOther, address)
}

func (h *Handler) callback(c echo.Context) error {
	provider, ok := h.Providers.Find(c.Param("provider"))
	if !ok {
		return errNoProvider
	}
	kept := h.keptAttempt(c, provider)
	if kept.binding != "" {
		return h.finishConnecting(c, provider, kept)
	}
	if cancelled(c) {
		return h.showLogin(c, http.StatusForbidden, kept.next,
			fmt.Sprintf("Signing in with %s was cancelled or not allowed.", provider.Name))
	}
	if !kept.answeredBy(c) {
		return h.showLogin(c, http.StatusBadRequest, kept.next,
			"That sign-in has expired, or began in another tab or browser. Check that cookies are allowed, and try again.")
	}
	identity, err := h.identify(c, provider, kept.Attempt)
	if err != nil {
		return h.providerFailed(c, provider, kept.next, err)
	}
	return h.admit(c, identity, kept.next, func(result accounts.SignInResult) string {
		return h.explainMatch(c.Request().Context(), provider, result)
	})
}

// cancelled is asked before the state, which Facebook may leave out of a refusal.
func cancelled(c echo.Context) bool { return c.QueryParam("error") == "access_denied" }

// identify spends the attempt, and asks the provider whom the callback's code stands for.
func (h *Handler) identify(c echo.Context, provider *auth.Provider, attempt auth.Attempt) (accounts.Identity, error) {
	h.clearCookie(c, attemptCookie(provider))
	refusal, code := c.QueryParam("error"), c.QueryParam("code")
	if refusal != "" || code == "" {
		return accounts.Identity{}, fmt.Errorf("the callback has no code: %.80s %.300s", refusal, c.QueryParam("error_description"))
	}
	return provider.Finish(c.Request().Context(), attempt, code)
}

// shedFragment drops the #_=_ that Facebook adds, which a browser carries on until a redirect has a fragment of its own.
func shedFragment(c echo.Context, path string) string {
	if c.Param("provider") == "facebook" {
		return path + "#"
	}
	return path
}

// providerFailed keeps the cause off the page, where it could show the operator's settings.
func (h *Handler) providerFailed(c echo.Context, provider *auth.Provider, next string, cause error) error {
	h.Log.WarnContext(c.Request().Context(), "sign-in failed", "provider", provider.ID, "error", cause)
	return h.showLogin(c, http.StatusServiceUnavailable, next, fmt.Sprintf(
		"Signing in with %s did not work. Try again; if it keeps failing, the server’s log has the reason.", provider.Name))
}
