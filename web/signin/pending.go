package signin

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	"terse/views/ui"
	"terse/web/page"
)

const (
	// pendingCookie brings the wanted page to the ways in that have no query for it: a sign-in link, or a lost attempt.
	pendingCookie = "terse_pending"
	// maxCarriedPath keeps an answer with two cookies for the path within the 4 KiB of headers that nginx takes.
	maxCarriedPath = 900
)

// remember notes the page that someone wants, and returns it in a form that fits a query or a cookie.
func (h *Handler) remember(c echo.Context, wanted string) (string, error) {
	ctx, next := c.Request().Context(), returnPath(wanted)
	if len(next) > maxCarriedPath {
		if err := h.Limits.SignIn(ctx, page.Address(c)); err != nil {
			return "", err
		}
		token, err := h.ReturnPaths.Keep(ctx, next)
		if err != nil {
			return "", err
		}
		next = paths.PendingReturn(token)
	}
	// What a script in an old tab asks for must not replace what the person asked for.
	if mode := c.Request().Header.Get("Sec-Fetch-Mode"); next != paths.Links && (mode == "" || mode == "navigate") {
		h.setCookie(c, pendingCookie, encodePath(next), auth.ReturnLifetime)
	}
	return next, nil
}

// orRemembered prefers the page that this attempt names, since another tab may want another.
func (h *Handler) orRemembered(c echo.Context, next string) string {
	if next != paths.Links {
		return next
	}
	return decodePath(h.cookie(c, pendingCookie))
}

// resume sends someone who is signed in to the page that they wanted, with a remark if there is one.
func (h *Handler) resume(c echo.Context, next, remark string) (err error) {
	if h.cookie(c, pendingCookie) != "" {
		h.clearCookie(c, pendingCookie)
	}
	if token, standsIn := strings.CutPrefix(next, paths.PendingReturn("")); standsIn {
		next, err = h.ReturnPaths.Find(c.Request().Context(), token)
	}
	if lost, ok := fault.As(err); ok {
		return h.Pages.Finish(c, shedFragment(c, paths.Links), ui.Danger, strings.TrimSpace(remark+" "+lost.Message))
	}
	switch {
	case err != nil:
		return err
	case remark != "":
		return h.Pages.Finish(c, shedFragment(c, next), ui.Success, remark)
	}
	return c.Redirect(http.StatusSeeOther, shedFragment(c, next))
}

func encodePath(path string) string { return base64.RawURLEncoding.EncodeToString([]byte(path)) }

func decodePath(encoded string) string {
	wanted, _ := base64.RawURLEncoding.DecodeString(encoded) // returnPath judges whatever comes out.
	return returnPath(string(wanted))
}
