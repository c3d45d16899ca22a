// Package visit answers short links. It passes through no middleware, and a cached redirect does
// no SQL, no session lookup and no parsing of the user agent.
package visit

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"terse/app/cdn"
	"terse/app/clicks"
	"terse/app/domains"
	"terse/app/fault"
	"terse/app/limits"
	"terse/app/moderation"
	"terse/app/redirect"
	"terse/app/slugs"
	"terse/models"
	"terse/views"
	"terse/web/page"
)

var (
	noStore = []string{"no-store"}
	ownSite = &domains.Site{ID: models.DefaultDomain}
)

// Handler serves visits.
type Handler struct {
	Moderation *moderation.Service
	Resolver   *redirect.Resolver
	Hosts      *domains.Directory
	Journal    *clicks.Journal
	Limits     *limits.Service
	Country    CountryHeader
	// EdgeLifetime is how long a CDN may keep a redirect.
	EdgeLifetime time.Duration
	Now          func() time.Time
	Log          *slog.Logger

	outages rate.Sometimes
}

// Mount claims every path that no other route has.
func (h *Handler) Mount(routes page.Routes) {
	h.outages.Interval = 10 * time.Second
	routes.GET("/*", h.visit)
	routes.Add(http.MethodHead, "/*", h.visit)
}

// MountCustom is Mount for the router of the custom hosts.
func (h *Handler) MountCustom(routes page.Routes) {
	visit := func(c echo.Context) error {
		site := h.Hosts.Find(c.Request().Host)
		if site == nil {
			return echo.ErrNotFound
		}
		return h.answer(c, site)
	}
	routes.GET("/*", visit)
	routes.Add(http.MethodHead, "/*", visit)
}

func (h *Handler) visit(c echo.Context) error { return h.answer(c, ownSite) }

func (h *Handler) answer(c echo.Context, site *domains.Site) error {
	request, now := c.Request(), h.Now()
	address := page.Address(c)
	if err := h.Limits.Visit(address, now); err != nil {
		return err
	}
	name, previewing := strings.CutSuffix(redirect.TrimName(request.URL.Path), "+")
	answer, err := h.Resolver.Resolve(site.ID, name, now)
	if err != nil {
		h.outages.Do(func() { h.Log.Error("a link could not be looked up", "error", err) })
		return &fault.Error{Kind: fault.Unavailable, Message: "This link cannot be looked up just now. Try again in a moment.", RetryAfter: time.Second}
	}
	switch answer.Outcome {
	case redirect.Live:
		if previewing {
			return h.preview(c, site, name, answer)
		}
	case redirect.Gone:
		return page.Render(c, http.StatusGone, views.LinkGone())
	case redirect.Blocked:
		return h.blocked(c, answer.LinkID)
	default:
		if name == "" && site != ownSite {
			return noLink(c, site.Root)
		}
		h.Limits.Missed(address, now)
		return noLink(c, site.NotFound)
	}

	if request.Method == http.MethodGet && !speculative(request.Header) {
		h.Journal.Append(&clicks.Record{
			LinkID: answer.LinkID, At: now, Address: address, UserAgent: request.UserAgent(), Referrer: request.Referer(),
			Country: h.Country.read(request),
		})
	}
	// 302, because browsers keep a 301 and would miss later edits and clicks. Location is set by
	// hand, because http.Redirect would rewrite it.
	header := c.Response().Header()
	header["Location"], header["Cache-Control"] = []string{answer.Location}, noStore
	if h.EdgeLifetime > 0 {
		cdn.Mark(header, slugs.KeyOf(site.ID, name), answer.OwnerID, h.EdgeLifetime, answer.SharedFor)
	}
	return c.NoContent(http.StatusFound)
}

// speculative reports whether a browser is fetching the link before anyone has clicked it.
func speculative(header http.Header) bool {
	for _, name := range [...]string{"Sec-Purpose", "Purpose", "X-Moz", "X-Purpose"} {
		if values := header[name]; len(values) > 0 {
			purpose := strings.ToLower(values[0])
			if strings.HasPrefix(purpose, "prefetch") || strings.HasPrefix(purpose, "preview") {
				return true
			}
		}
	}
	return false
}
