package signin

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	"terse/web/page"
)

// Identify notes whose session the request carries, if anyone's.
func (h *Handler) Identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		token, request := h.cookie(c, sessionCookie), c.Request()
		if token == "" {
			return next(c)
		}
		authenticate := h.Sessions.Authenticate
		if strings.HasPrefix(c.Path(), paths.Dashboard) {
			authenticate = h.Sessions.AuthenticateInDashboard
		}
		actor, err := authenticate(request.Context(), token)
		if _, refused := fault.As(err); refused {
			return next(c)
		}
		if err != nil {
			return err
		}
		actor.Address = page.Address(c)
		c.SetRequest(request.WithContext(auth.WithActor(request.Context(), actor)))
		return next(c)
	}
}

// Require sends anyone whom Identify did not know to sign in, and then back.
func (h *Handler) Require(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if _, signedIn := auth.ActorFrom(request.Context()); signedIn {
			return next(c)
		}
		wanted := paths.Links
		if request.Method == http.MethodGet || isAlsoAPage(c) {
			wanted = request.URL.RequestURI()
		}
		back, err := h.remember(c, wanted)
		if err != nil {
			return err
		}
		return c.Redirect(http.StatusSeeOther, withNext(paths.Login, back))
	}
}

// isAlsoAPage is whether a form's target can be come back to, as an invitation's can.
func isAlsoAPage(c echo.Context) bool {
	return slices.ContainsFunc(c.Echo().Routes(), func(route *echo.Route) bool {
		return route.Method == http.MethodGet && route.Path == c.Path()
	})
}

func (h *Handler) enter(c echo.Context, entry auth.Entry, next, remark string) error {
	if err := h.startSession(c, entry); err != nil {
		return err
	}
	return h.resume(c, h.orRemembered(c, next), remark)
}

// startSession always makes a new token, so that one planted in the browser beforehand gains nothing.
func (h *Handler) startSession(c echo.Context, entry auth.Entry) error {
	token, err := h.Sessions.Start(c.Request().Context(), entry, c.Request().UserAgent())
	if err != nil {
		return err
	}
	if err := h.endSession(c); err != nil {
		return err
	}
	h.setCookie(c, sessionCookie, token, auth.SessionLifetime)
	return nil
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
