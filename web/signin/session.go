package signin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/auth"
)

// Identify notes whose session the request carries, if anyone's.
func (h *Handler) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		token, request := h.cookie(c, sessionCookie), c.Request()
		if token == "" {
			return next(c)
		}
		actor, err := h.Sessions.Authenticate(request.Context(), token)
		if _, refused := fault.As(err); refused {
			return next(c)
		}
		if err != nil {
			return err
		}
		c.SetRequest(request.WithContext(auth.WithActor(request.Context(), actor)))
		return next(c)
	}
}

// Require sends anyone whom Identify did not know to sign in, and then back.
func (*Handler) Require(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if _, signedIn := auth.ActorFrom(request.Context()); signedIn {
			return next(c)
		}
		back := home // A form's target is no page to come back to.
		if request.Method == http.MethodGet {
			back = returnPath(request.URL.RequestURI())
		}
		return c.Redirect(http.StatusSeeOther, withNext("/login", back))
	}
}

// enter always makes a new token, so that one planted in the browser beforehand gains nothing.
func (h *Handler) enter(c echo.Context, userID int64, next string) error {
	token, err := h.Sessions.Start(c.Request().Context(), userID, c.Request().UserAgent())
	if err != nil {
		return err
	}
	if err := h.endSession(c); err != nil {
		return err
	}
	h.setCookie(c, sessionCookie, token, auth.SessionLifetime)
	return c.Redirect(http.StatusSeeOther, next)
}

func (h *Handler) logout(c echo.Context) error {
	if err := h.endSession(c); err != nil {
		return err
	}
	h.clearCookie(c, sessionCookie)
	return c.Redirect(http.StatusSeeOther, "/")
}

func (h *Handler) endSession(c echo.Context) error {
	if token := h.cookie(c, sessionCookie); token != "" {
		return h.Sessions.End(c.Request().Context(), token)
	}
	return nil
}
