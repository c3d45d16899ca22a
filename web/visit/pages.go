package visit

import (
	"context"
	"crypto/rand"
	"image"
	"image/color"
	"image/gif"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/clicks"
	"terse/app/destination"
	"terse/app/redirect"
	"terse/app/slugs"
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
		return page.Render(c, d.Status, visitviews.LinkNotFound(h.offerToCreate(d)))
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
	case redirect.SocialPage:
		return unlisted(c, d.Status, visitviews.SocialCard(h.socialView(d)))
	case redirect.AppPage:
		return unlisted(c, d.Status, visitviews.OpenApp(templ.SafeURL(d.Location), d.WebLocation))
	case redirect.FilePage:
		page.Protect(c.Response().Header())
		return c.Blob(d.Status, echo.MIMEApplicationJSON, []byte(d.File))
	case redirect.PixelPage:
		return drawPixel(c)
	case redirect.WrongMethodPage:
		return echo.ErrMethodNotAllowed
	default:
		return echo.ErrNotFound
	}
}

func drawPixel(c echo.Context) error {
	page.Protect(c.Response().Header())
	c.Response().Header().Set(echo.HeaderContentType, "image/gif")
	return gif.Encode(c.Response(), image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.Transparent}), nil)
}

// offerToCreate leads into the dashboard, which finds out who is asking. A visit reads no cookie.
func (h *Handler) offerToCreate(d *redirect.Decision) (offer visitviews.CreateOffer) {
	if alias, err := slugs.ParseAlias(d.Name); err == nil && (d.Domain == "" || h.Hosts.Verified(d.Domain)) {
		query := url.Values{"alias": {alias}, "domain": {d.Domain}}
		offer = visitviews.CreateOffer{URL: h.Hosts.ShortURL("", paths.NewLink[len("/"):]) + "?" + query.Encode(), CustomDomain: d.Domain != ""}
	}
	return offer
}

func (h *Handler) socialView(d *redirect.Decision) visitviews.SocialView {
	preview := d.Link.Control.Preview
	return visitviews.SocialView{
		ShortURL: h.Hosts.ShortURL(d.Domain, d.Name), Title: preview.Title, Description: preview.Description,
		ImageURL: h.Links.ImageURL(d.Domain, d.Link.LinkID, preview.Image),
	}
}

func (h *Handler) drawPreview(c echo.Context, d *redirect.Decision) error {
	target, err := destination.ParseStored(d.Link.Destination)
	if err != nil {
		return err
	}
	view := visitviews.PreviewView{
		Name: d.Name, Path: linkPath(d), Host: target.Host, App: target.App, Destination: d.Link.Location, Report: h.reportAddress(d),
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
		h.Outages.Do(func() { h.Log.Error("a link's blocks could not be read", "error", err) })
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
	address := linkPath(d)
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

// linkPath leads to the same answer as the visit, without asking for a preview.
func linkPath(d *redirect.Decision) string {
	return "/" + slugs.Escape(d.Name[:d.NameLength]) + d.Link.Rest
}

// reportAddress gives a bare name only where that cannot be taken for a link on another host.
func (h *Handler) reportAddress(d *redirect.Decision) string {
	link := strings.TrimSuffix(h.Hosts.ShortURL(d.Domain, ""), "/") + linkPath(d)
	switch {
	case d.Domain != "":
		return h.Hosts.ShortURL("", "report") + "?link=" + url.QueryEscape(link)
	case !strings.Contains(d.Name, "/"):
		link = d.Name
	}
	return paths.Report + "?link=" + url.QueryEscape(link)
}
