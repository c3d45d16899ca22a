package layout

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/paths"
	"terse/views/ui"
)

const (
	toastCookie  = "terse_toast"
	toastSeconds = 60
)

// Finish redirects, and leaves a toast for the next page.
func (p *Pages) Finish(c echo.Context, path string, tone ui.Tone, text string) error {
	p.setToast(c, path, string(tone)+":"+url.QueryEscape(text), toastSeconds)
	return c.Redirect(http.StatusSeeOther, path)
}

// takeToast leaves the toast alone when a script fetches a page for one of its parts, such as a preview or a count:
// that may happen between a form's redirect and the page it leads to. Only such a fetch does not ask for HTML by name.
func (p *Pages) takeToast(c echo.Context) ui.ToastView {
	cookie, err := c.Cookie(toastCookie)
	if err != nil || c.Request().Header.Get(echo.HeaderAccept) == "*/*" {
		return ui.ToastView{}
	}
	p.setToast(c, c.Request().URL.Path, "", -1)
	tone, escaped, _ := strings.Cut(cookie.Value, ":")
	toast := ui.ToastView{Tone: ui.Success}
	if ui.Tone(tone) == ui.Danger {
		toast.Tone = ui.Danger
	}
	toast.Text, _ = url.QueryUnescape(escaped) // A damaged cookie gives no text, and so no toast.
	return toast
}

// setToast keeps the cookie to the top folder of the path, so that no visit carries it.
func (p *Pages) setToast(c echo.Context, path, value string, seconds int) {
	folder := paths.Dashboard
	if strings.HasPrefix(path, paths.Admin) {
		folder = paths.Admin
	}
	c.SetCookie(&http.Cookie{
		Name: toastCookie, Value: value, Path: folder, MaxAge: seconds,
		HttpOnly: true, Secure: p.Config.Secure(), SameSite: http.SameSiteLaxMode,
	})
}

// Unchanged is Finish for a form that had nothing to save.
func (p *Pages) Unchanged(c echo.Context, path string) error {
	return p.Finish(c, path, ui.Success, "Nothing was changed.")
}

// FinishRefused answers a button that has no field to show its fault beside.
func (p *Pages) FinishRefused(c echo.Context, path string, err error) error {
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.NotFound {
		return p.Finish(c, path, ui.Danger, refusal.Message)
	}
	return err
}
