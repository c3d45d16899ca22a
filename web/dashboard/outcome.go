package dashboard

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/views"
	"terse/web/page"
)

const (
	toastCookie  = "terse_toast"
	toastSeconds = 60
)

// refusal is why a form is drawn again. The zero value is a form that nobody has sent.
type refusal struct {
	views.Problem
	kind fault.Kind
}

// refuse keeps a fault for the form that caused it, so that nothing typed is lost. Other errors come back.
func refuse(c echo.Context, err error) (refusal, error) {
	cause, ok := fault.As(err)
	if !ok || cause.Kind == fault.NotFound {
		return refusal{}, err
	}
	if cause.RetryAfter > 0 {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(cause.RetryAfter.Seconds())))
	}
	return refusal{Problem: views.Problem{Field: cause.Field, Text: cause.Message}, kind: cause.Kind}, nil
}

func (r refusal) status() int {
	if r.kind == "" {
		return http.StatusOK
	}
	return page.Status(r.kind)
}

// finish redirects, and leaves a toast for the next page.
func (h *Handler) finish(c echo.Context, path string, tone views.Tone, text string) error {
	h.setToast(c, string(tone)+":"+url.QueryEscape(text), toastSeconds)
	return c.Redirect(http.StatusSeeOther, path)
}

func (h *Handler) takeToast(c echo.Context) views.ToastView {
	cookie, err := c.Cookie(toastCookie)
	if err != nil {
		return views.ToastView{}
	}
	h.setToast(c, "", -1)
	tone, escaped, _ := strings.Cut(cookie.Value, ":")
	toast := views.ToastView{Tone: views.Success}
	if views.Tone(tone) == views.Danger {
		toast.Tone = views.Danger
	}
	toast.Text, _ = url.QueryUnescape(escaped) // A damaged cookie gives no text, and so no toast.
	return toast
}

func (h *Handler) setToast(c echo.Context, value string, seconds int) {
	c.SetCookie(&http.Cookie{
		Name: toastCookie, Value: value, Path: "/app", MaxAge: seconds,
		HttpOnly: true, Secure: h.Config.Secure(), SameSite: http.SameSiteLaxMode,
	})
}

// confirmed reports whether the form is the answer to a views.QuestionPage.
func confirmed(c echo.Context) bool { return c.FormValue("confirmed") != "" }

func formatID(id int64) string { return strconv.FormatInt(id, 10) }

// parseID gives 0, which is nobody's id, for anything but a number. That makes it an ordinary 404.
func parseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}
