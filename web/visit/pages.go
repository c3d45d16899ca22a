package visit

import (
	"context"
	"crypto/rand"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/clicks"
	"terse/app/destination"
	"terse/app/redirect"
	"terse/paths"
	"terse/views/ui"
	visitviews "terse/views/visit"
	"terse/web/page"
)

// detailTimeout bounds the wait for what a page can do without.
const detailTimeout = time.Second

func (h *Handler) draw(c echo.Context, d *redirect.Decision) error {
	switch d.Page {
	case redirect.NotFoundPage:
		return page.Render(c, d.Status, visitviews.LinkNotFound())
	case redirect.GonePage:
		return page.Render(c, d.Status, visitviews.LinkGone())
	case redirect.NotStartedPage:
		return unlisted(c, d.Status, visitviews.LinkNotStarted())
	case redirect.BlockedPage:
		return h.drawBlocked(c, d)
	case redirect.PreviewPage:
		return h.drawPreview(c, d)
	case redirect.PasswordPage:
		return h.drawPassword(c, d)
	case redirect.ClickLimitPage:
		return unlisted(c, d.Status, visitviews.LinkLimited(h.protectedView(c, d)))
	default:
		return echo.ErrNotFound
	}
}

func (h *Handler) drawPreview(c echo.Context, d *redirect.Decision) error {
	target, err := destination.Parse(d.Link.Destination)
	if err != nil {
		return err
	}
	view := visitviews.PreviewView{
		Name: d.Name, Path: linkPath(d.Name), Host: target.Host, Destination: d.Link.Location, Report: h.reportAddress(d),
		Ended: d.Link.Outcome == redirect.Fallback,
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), detailTimeout)
	defer cancel()
	if at, outside, err := h.Moderation.LastCheck(ctx, d.Link.LinkID); err == nil {
		view.Checked, view.Outside = &ui.Moment{At: at.UTC(), Now: h.Now()}, outside
	}
	return unlisted(c, d.Status, visitviews.LinkPreview(view))
}

func (h *Handler) drawBlocked(c echo.Context, d *redirect.Decision) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), detailTimeout)
	defer cancel()
	warning, advisory, err := h.Moderation.Warning(ctx, d.Link.LinkID)
	if err != nil {
		h.outages.Do(func() { h.Log.Error("a link's blocks could not be read", "error", err) })
	}
	return page.Render(c, d.Status, visitviews.LinkBlocked(warning, advisory))
}

func (h *Handler) drawPassword(c echo.Context, d *redirect.Decision) error {
	view := h.protectedView(c, d)
	view.Nonce = rand.Text()
	if d.Refusal != nil {
		view.Error = page.Explain(c, d.Refusal, h.Log).Message
	}
	return unlisted(c, d.Status, visitviews.LinkPassword(view))
}

func (h *Handler) protectedView(c echo.Context, d *redirect.Decision) visitviews.ProtectedView {
	address := linkPath(d.Name)
	if query := c.Request().URL.RawQuery; query != "" {
		address += "?" + query
	}
	referrer := d.Click.Referrer
	return visitviews.ProtectedView{Path: address, Referrer: referrer[:min(len(referrer), clicks.MaxTextBytes)], Report: h.reportAddress(d)}
}

// unlisted draws a page about a link, which search engines are to leave out.
func unlisted(c echo.Context, status int, component templ.Component) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
	return page.Render(c, status, component)
}

func linkPath(name string) string { return "/" + url.PathEscape(name) }

func (h *Handler) reportAddress(d *redirect.Decision) string {
	if d.Domain == "" {
		return paths.Report + "?link=" + url.QueryEscape(d.Name)
	}
	return h.Hosts.ShortURL("", "report") + "?link=" + url.QueryEscape(h.Hosts.ShortURL(d.Domain, d.Name))
}
