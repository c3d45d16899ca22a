package signin

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	"terse/views/ui"
)

// SessionToken is the token of the request's login session.
func (h *Handler) SessionToken(c echo.Context) string { return h.cookie(c, sessionCookie) }

// beginConnecting is a POST, or another site could attach to an account whoever is signed in at the provider.
func (h *Handler) beginConnecting(c echo.Context) error {
	provider, ok := h.Providers.Find(c.Param("provider"))
	if !ok {
		return errNoProvider
	}
	address, attempt, err := provider.Begin(c.Request().Context())
	if err != nil {
		return h.connectingFailed(c, provider, err)
	}
	h.keepAttempt(c, provider, keptAttempt{Attempt: attempt, binding: h.binding(c, attempt)})
	return c.Redirect(http.StatusSeeOther, address)
}

// binding ties an attempt to the login session that began it. Only the holder of that session can make one.
func (h *Handler) binding(c echo.Context, attempt auth.Attempt) string {
	mac := hmac.New(sha256.New, []byte(h.SessionToken(c)))
	mac.Write([]byte(attempt.State))
	return hex.EncodeToString(mac.Sum(nil))
}

// finishConnecting takes the callback of an attempt that has a binding. It never signs anyone in.
func (h *Handler) finishConnecting(c echo.Context, provider *auth.Provider, kept keptAttempt) error {
	ctx := c.Request().Context()
	actor, signedIn := auth.ActorFrom(ctx)
	if !signedIn {
		h.clearCookie(c, attemptCookie(provider))
		return h.showLogin(c, http.StatusUnauthorized, paths.Settings,
			fmt.Sprintf("You were signed out, so %s was not connected. Sign in and try again.", provider.Name))
	}
	if cancelled(c) {
		return h.toSettings(c, ui.Danger, "Connecting %s was cancelled or not allowed.", provider.Name)
	}
	if !kept.answeredBy(c) || !hmac.Equal([]byte(kept.binding), []byte(h.binding(c, kept.Attempt))) {
		return h.toSettings(c, ui.Danger,
			"%s was not connected, because that attempt began in another tab or login session. Try again.", provider.Name)
	}
	identity, err := h.identify(c, provider, kept.Attempt)
	if err != nil {
		return h.connectingFailed(c, provider, err)
	}
	err = h.Accounts.Connect(ctx, actor, identity)
	if refusal, refused := fault.As(err); refused {
		return h.toSettings(c, ui.Danger, "%s", refusal.Message)
	}
	if err != nil {
		return err
	}
	return h.toSettings(c, ui.Success, "%s is connected.", provider.Name)
}

func (h *Handler) connectingFailed(c echo.Context, provider *auth.Provider, cause error) error {
	h.Log.WarnContext(c.Request().Context(), "sign-in failed", "provider", provider.ID, "error", cause)
	return h.toSettings(c, ui.Danger,
		"Connecting %s did not work. Try again; if it keeps failing, the server’s log has the reason.", provider.Name)
}

func (h *Handler) toSettings(c echo.Context, tone ui.Tone, format string, args ...any) error {
	return h.Pages.Finish(c, shedFragment(c, paths.Settings), tone, fmt.Sprintf(format, args...))
}
