package visit

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/clicks"
	"terse/app/destination"
	"terse/app/fault"
	"terse/app/limits"
	"terse/app/links"
	"terse/app/redirect"
	"terse/app/routing"
	"terse/app/slugs"
	"terse/views"
	"terse/web/page"
)

const maxPasswordFormBytes = 8 << 10

// onlyPasswords lets through the one form that is posted to a short link.
func onlyPasswords(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if name := redirect.TrimName(request.URL.Path); !slugs.Possible(name) || slugs.IsReserved(name) {
			return echo.ErrNotFound
		}
		if err := page.Buffer(c, maxPasswordFormBytes); err != nil {
			return err
		}
		if err := request.ParseForm(); err != nil || !request.PostForm.Has(links.FieldPassword) {
			return echo.ErrMethodNotAllowed
		}
		return next(c)
	}
}

// control takes a visit through a link's password, its click limit and its rules, and
// leaves in v.answer what comes of them, unless it has answered with a page.
func (h *Handler) control(v *visit) (answered bool, err error) {
	if v.answer.Outcome == redirect.UsedUp {
		if err := h.reopen(v); err != nil {
			return true, err
		}
	}
	if v.answer.Outcome != redirect.Live {
		return false, nil
	}
	control := v.answer.Control
	if control.PasswordHash != "" {
		if opened, err := h.askPassword(v); !opened {
			return true, err
		}
	}
	if control.MaxClicks > 0 {
		if !v.deliberate() || h.Audience.IsBot(v.record.UserAgent) {
			return true, unlisted(v.Context, http.StatusOK, views.LinkLimited(h.guardView(v)))
		}
		use, err := h.Links.UseClick(v.Request().Context(), v.answer.LinkID, v.sender())
		if err != nil {
			return true, err
		}
		if use == links.NoneLeft {
			v.answer = v.answer.Ended()
			return false, nil
		}
		v.repeated = use == links.Repeated
	}
	h.route(v)
	return false, nil
}

// reopen makes a used-up link live for whoever has just used a click of it, and ends it for everyone else.
func (h *Handler) reopen(v *visit) error {
	held, err := h.Links.HoldsPass(v.Request().Context(), v.answer.LinkID, v.sender())
	if held {
		v.answer.Outcome = redirect.Live
	} else {
		v.answer = v.answer.Ended()
	}
	return err
}

// sender marks who posted a password form, with no cookie. It is nil for any other visit.
func (v *visit) sender() []byte {
	request := v.Request()
	if request.Method != http.MethodPost || v.answer.Control.PasswordHash == "" {
		return nil
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", limits.Network(v.record.Address), v.record.UserAgent, request.PostFormValue("nonce")))
	return digest[:16]
}

func (h *Handler) askPassword(v *visit) (opened bool, err error) {
	request, view := v.Request(), h.guardView(v)
	view.Nonce = rand.Text()
	if request.Method != http.MethodPost {
		return false, unlisted(v.Context, http.StatusOK, views.LinkPassword(view))
	}
	// The form's own referrer would be this site.
	v.record.Referrer = request.PostFormValue("referrer")
	view.Referrer = v.record.Referrer
	right, err := h.Limits.Guess(request.Context(), v.answer.LinkID, v.record.Address, func() (bool, error) {
		return h.Links.Unlocks(request.Context(), v.answer.LinkID, request.PostFormValue(links.FieldPassword))
	})
	switch {
	case right:
		return true, nil
	case err == nil:
		view.Error = "That is not the password. Check for capital letters, and try again."
		return false, unlisted(v.Context, http.StatusForbidden, views.LinkPassword(view))
	case fault.Is(err, fault.RateLimited):
		failure := page.Explain(v.Context, err, h.Log)
		view.Error = failure.Message
		return false, unlisted(v.Context, failure.Status, views.LinkPassword(view))
	default:
		return false, err
	}
}

func (h *Handler) route(v *visit) {
	control := v.answer.Control
	if len(control.Rules)+len(control.Split) > 0 {
		agent := h.Audience.Agent(v.record.UserAgent)
		if chosen := routing.Choose(v.answer.LinkID, control, &routing.Visitor{
			Country: h.Audience.Country(v.record.Address, v.record.Country), Device: agent.Device, System: agent.System,
			AcceptLanguage: v.Request().Header.Get("Accept-Language"), Network: limits.Network(v.record.Address), UserAgent: v.record.UserAgent,
		}); chosen != "" {
			v.answer.Destination, v.answer.Location = chosen, destination.Location(chosen)
		}
	} else if control.Fallback == "" {
		return
	}
	v.record.Destination = v.answer.Location
}

func (h *Handler) guardView(v *visit) views.GuardView {
	address := linkPath(v.name)
	if query := v.Request().URL.RawQuery; query != "" {
		address += "?" + query
	}
	referrer := v.record.Referrer
	return views.GuardView{Path: address, Referrer: referrer[:min(len(referrer), clicks.MaxTextBytes)], Report: h.reportAddress(v.site, v.name)}
}
