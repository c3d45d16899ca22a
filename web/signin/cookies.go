package signin

import (
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/paths"
)

const (
	sessionCookie   = "terse_session"
	attemptLifetime = 30 * time.Minute
)

// cookieName has, under HTTPS, the prefix that stops a neighbouring subdomain from planting the cookie.
func (h *Handler) cookieName(name string) string {
	if h.Config.Secure() {
		return "__Host-" + name
	}
	return name
}

func (h *Handler) setCookie(c echo.Context, name, value string, lifetime time.Duration) {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	c.SetCookie(&http.Cookie{
		Name: h.cookieName(name), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		// Strict would keep cookies from the provider's redirect back.
		SameSite: http.SameSiteLaxMode, HttpOnly: true, Secure: h.Config.Secure(),
	})
}

func (h *Handler) clearCookie(c echo.Context, name string) { h.setCookie(c, name, "", -time.Second) }

func (h *Handler) cookie(c echo.Context, name string) string {
	cookie, err := c.Cookie(h.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Each provider has its own cookie, so that one's answer cannot finish an attempt begun with another.
func attemptCookie(provider *auth.Provider) string { return "terse_attempt_" + provider.ID }

// keptAttempt is a trip to a provider, as the browser holds it meanwhile.
type keptAttempt struct {
	auth.Attempt
	next string
	// binding is empty unless the trip connects a provider to the account that is signed in.
	binding string
}

// answeredBy is whether the callback belongs to this attempt.
func (k keptAttempt) answeredBy(c echo.Context) bool {
	return k.State != "" && subtle.ConstantTimeCompare([]byte(k.State), []byte(c.QueryParam("state"))) == 1
}

// keepAttempt leaves the attempt with the browser, so that strangers cannot fill a table. It needs
// no signature: whoever alters their own only spoils their own sign-in.
func (h *Handler) keepAttempt(c echo.Context, provider *auth.Provider, kept keptAttempt) {
	parts := []string{kept.State, kept.Nonce, kept.Verifier, encodePath(kept.next), kept.binding}
	h.setCookie(c, attemptCookie(provider), strings.Join(parts, "."), attemptLifetime)
}

// keptAttempt has an empty State if this browser began none.
func (h *Handler) keptAttempt(c echo.Context, provider *auth.Provider) keptAttempt {
	parts := strings.Split(h.cookie(c, attemptCookie(provider)), ".")
	if len(parts) != 5 {
		return keptAttempt{next: paths.Links}
	}
	return keptAttempt{
		Attempt: auth.Attempt{State: parts[0], Nonce: parts[1], Verifier: parts[2]}, next: decodePath(parts[3]), binding: parts[4],
	}
}
