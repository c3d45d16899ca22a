// Package visit translates requests for short links for redirect.Service, and its decisions back. It passes through no
// middleware, and looks up no session.
package visit

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"terse/app/clicks"
	"terse/app/domains"
	"terse/app/links"
	"terse/app/moderation"
	"terse/app/ratelimit"
	"terse/app/redirect"
	"terse/app/slugs"
	"terse/paths"
	"terse/web/page"
)

// Route is what metrics call a visit.
const Route = "visit"

const maxPasswordFormBytes = 8 << 10

var noStore = []string{"no-store"}

// Handler serves visits.
type Handler struct {
	Redirects  *redirect.Service
	Journal    *clicks.Journal
	Moderation *moderation.Service
	Links      *links.Service
	Limits     *ratelimit.Service
	Hosts      *domains.Directory
	Places     PlaceHeaders
	Now        func() time.Time
	Log        *slog.Logger
	// Outages spaces the log's lines about a database that is away.
	Outages rate.Sometimes
}

// Mount claims every path that no other route has.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET("/*", h.answer)
	routes.Add(http.MethodHead, "/*", h.answer)
	routes.POST("/*", h.answer, readPassword)
	routes.GET(paths.PublicImage(":link", ":file"), h.serveImage)
	routes.Add(http.MethodHead, paths.PublicImage(":link", ":file"), h.serveImage)
}

// serveImage lets no cache keep the image, so that a block stops it too.
func (h *Handler) serveImage(c echo.Context) error {
	if err := h.Limits.Visit(page.Address(c), h.Now()); err != nil {
		return err
	}
	image, err := h.Links.PublicImage(c.Request().Context(), page.ParseID(c.Param("link")), strings.TrimSuffix(c.Param("file"), ".jpg"))
	if err != nil {
		return err
	}
	page.Protect(c.Response().Header())
	return c.Blob(http.StatusOK, "image/jpeg", image)
}

// readPassword reads the one form that is posted to a short link. No other body is looked at.
func readPassword(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if name := redirect.TrimName(request.URL.Path); !slugs.Possible(slugs.FirstSegment(name)) || slugs.IsReserved(name) {
			return echo.ErrNotFound
		}
		if strings.HasPrefix(request.Header.Get(echo.HeaderContentType), echo.MIMEApplicationForm) {
			if err := page.Buffer(c, maxPasswordFormBytes); err != nil {
				return err
			}
			if request.ParseForm() != nil {
				return echo.ErrMethodNotAllowed
			}
		}
		return next(c)
	}
}

// Decide answers a visit, and records its click.
func (h *Handler) Decide(ctx context.Context, visit *redirect.Visit) (redirect.Decision, error) {
	decision, err := h.Redirects.Decide(ctx, visit)
	if err == nil && decision.Counted {
		h.Journal.Append(&decision.Click)
	}
	return decision, err
}

func (h *Handler) answer(c echo.Context) (err error) {
	var decision redirect.Decision
	if earlier := DecidedIn(c.Request().Context()); earlier != nil {
		decision, err = earlier.Decision, earlier.Err
	} else {
		visit := h.read(c)
		decision, err = h.Decide(c.Request().Context(), &visit)
	}
	if err != nil {
		return err
	}
	if decision.Page != redirect.NoPage {
		return h.draw(c, &decision)
	}
	// Location is set by hand, because http.Redirect would rewrite it.
	header := c.Response().Header()
	header["Location"], header["Cache-Control"] = []string{decision.Location}, noStore
	if cdn := decision.CDN; cdn.Control != "" {
		header.Set("CDN-Cache-Control", cdn.Control)
		header.Set("Cache-Tag", cdn.Tags)
	}
	return c.NoContent(decision.Status)
}

func (h *Handler) read(c echo.Context) redirect.Visit {
	request := c.Request()
	header := request.Header
	visit := redirect.Visit{
		Method: request.Method, Host: request.Host, Path: request.URL.Path, RawPath: request.URL.RawPath, Query: request.URL.RawQuery,
		Address: page.Address(c), Referrer: first(header, "Referer"), AcceptLanguage: first(header, "Accept-Language"),
	}
	if agents := header["User-Agent"]; len(agents) > 0 {
		visit.UserAgent = agents[len(agents)-1] // The only one that the redirect listener keeps.
	}
	visit.Country, visit.Region, visit.City = h.Places.read(request)
	for i, name := range redirect.PurposeHeaders {
		visit.Purposes[i] = first(header, name)
	}
	if form := request.PostForm; form.Has(links.FieldPassword) {
		visit.Form = redirect.PasswordForm{
			Sent: true, Password: form.Get(links.FieldPassword), Referrer: form.Get("referrer"), Nonce: form.Get("nonce"),
		}
	}
	return visit
}

// first is Header.Get for a name that is canonical already.
func first(header http.Header, name string) string {
	if values := header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}
