package framed

import (
	"cmp"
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

// Refusal is why a form is drawn again. The zero value is a form that nobody has sent.
type Refusal struct {
	views.Problem
	status int
}

// Refuse keeps a fault for the form that caused it, so that nothing typed is lost. Other errors come back.
func Refuse(c echo.Context, err error) (Refusal, error) {
	cause, ok := fault.As(err)
	if !ok || cause.Kind == fault.NotFound {
		return Refusal{}, err
	}
	problem := views.Problem{Field: cmp.Or(cause.Part, cause.Field), Text: cause.Message, Citations: cause.Citations}
	return Refusal{Problem: problem, status: page.Refuse(c, cause)}, nil
}

// Status is that of the page that draws the form.
func (r Refusal) Status() int { return cmp.Or(r.status, http.StatusOK) }

// Finish redirects, and leaves a toast for the next page.
func (p *Pages) Finish(c echo.Context, path string, tone views.Tone, text string) error {
	p.setToast(c, path, string(tone)+":"+url.QueryEscape(text), toastSeconds)
	return c.Redirect(http.StatusSeeOther, path)
}

func (p *Pages) takeToast(c echo.Context) views.ToastView {
	cookie, err := c.Cookie(toastCookie)
	if err != nil {
		return views.ToastView{}
	}
	p.setToast(c, c.Request().URL.Path, "", -1)
	tone, escaped, _ := strings.Cut(cookie.Value, ":")
	toast := views.ToastView{Tone: views.Success}
	if views.Tone(tone) == views.Danger {
		toast.Tone = views.Danger
	}
	toast.Text, _ = url.QueryUnescape(escaped) // A damaged cookie gives no text, and so no toast.
	return toast
}

// setToast keeps the cookie to the top folder of the path, so that no visit carries it.
func (p *Pages) setToast(c echo.Context, path, value string, seconds int) {
	folder := "/app"
	if strings.HasPrefix(path, string(views.AdminSection)) {
		folder = string(views.AdminSection)
	}
	c.SetCookie(&http.Cookie{
		Name: toastCookie, Value: value, Path: folder, MaxAge: seconds,
		HttpOnly: true, Secure: p.Config.Secure(), SameSite: http.SameSiteLaxMode,
	})
}

// Ask draws a question that has the same form sent again, confirmed. Cancelling leads to the section, unless the question says otherwise.
func (p *Pages) Ask(c echo.Context, from views.Section, question views.QuestionView) error {
	v, err := p.Viewer(c, from)
	if err != nil {
		return err
	}
	return v.Ask(c, question)
}

// Ask is Pages.Ask for a handler that has read its viewer already.
func (v Viewer) Ask(c echo.Context, question views.QuestionView) error {
	question.Frame, question.Action, question.Cancel = v.Frame, c.Request().URL.RequestURI(), cmp.Or(question.Cancel, string(v.Frame.Section))
	return page.Render(c, http.StatusOK, views.QuestionPage(question))
}

// Confirmed reports whether the form is the answer to a views.QuestionPage.
func Confirmed(c echo.Context) bool { return c.FormValue("confirmed") != "" }

// FormatID writes an id for a path or a query.
func FormatID(id int64) string { return strconv.FormatInt(id, 10) }

// ParseID gives 0, which is nobody's id, for anything but a number. That makes it an ordinary 404.
func ParseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}
