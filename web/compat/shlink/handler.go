// Package shlink answers the clients of Shlink's REST API.
package shlink

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/analytics"
	"terse/app/domains"
	"terse/app/links"
	"terse/app/shlink"
	"terse/auth"
	"terse/paths"
	"terse/web/compat"
	"terse/web/page"
)

// spokenVersion is the release of Shlink whose API this is. Clients choose their features by it.
const spokenVersion = "5.0.0"

// Handler serves the API.
type Handler struct {
	Analytics *analytics.Service
	Domains   *domains.Service
	Hosts     *domains.Directory
	Keys      *auth.Keys
	Links     *links.Service
	BaseURL   string
	// DatabaseLost reports whether the database has stopped answering.
	DatabaseLost func() bool
	Log          *slog.Logger
}

// Owns reports whether a path is the API's.
func Owns(path string) bool { return strings.HasPrefix(path, paths.ShlinkAPI+"/") }

// Mount adds the routes. As in Shlink, every version gives the same answers.
func (h *Handler) Mount(routes page.Routes) {
	routes = routes.Behind(page.AnyOrigin)
	for _, version := range []string{"", "/v1", "/v2", "/v3"} {
		add := func(method, path string, handle func(*call) error) {
			routes.Add(method, paths.ShlinkAPI+version+path, h.withKey(handle))
		}
		add(http.MethodGet, "/short-urls", h.listLinks)
		add(http.MethodPost, "/short-urls", h.createLink)
		add(http.MethodGet, shortenPath, h.shorten)
		add(http.MethodGet, "/short-urls/*", h.onLink(parts{"": h.getLink, visitsPart: h.linkVisits, rulesPart: h.getRules}))
		add(http.MethodPatch, "/short-urls/*", h.onLink(parts{"": h.editLink}))
		add(http.MethodPost, "/short-urls/*", h.onLink(parts{rulesPart: h.setRules}))
		add(http.MethodDelete, "/short-urls/*", h.onLink(parts{"": h.deleteLink, visitsPart: h.deleteVisits}))

		add(http.MethodGet, "/tags", h.listTags)
		add(http.MethodPut, "/tags", h.renameTag)
		add(http.MethodDelete, "/tags", h.deleteTags)
		add(http.MethodGet, "/tags/stats", h.tagStats)
		add(http.MethodGet, "/tags/*", h.tagVisits)

		add(http.MethodGet, "/visits", h.visitsOverview)
		add(http.MethodGet, "/visits/non-orphan", h.allVisits)
		add(http.MethodGet, "/visits/orphan", h.orphanVisits)
		add(http.MethodDelete, "/visits/orphan", deleteOrphanVisits)

		add(http.MethodGet, "/domains", h.listDomains)
		add(http.MethodPatch, "/domains/redirects", h.setRedirects)
		add(http.MethodGet, "/domains/:domain/visits", h.domainVisits)

		add(http.MethodGet, "/mercure-info", func(*call) error { return errNoMercure })
		for _, path := range []string{"/short-urls/*", "/tags/*"} { // Echo looks no further than these for another method.
			routes.Unguarded().Add(http.MethodOptions, paths.ShlinkAPI+version+path, page.Preflight)
		}
		routes.GET(paths.ShlinkAPI+version+"/health", h.health)
		routes.Add(http.MethodHead, paths.ShlinkAPI+version+"/health", h.health)
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		routes.Add(method, paths.ShlinkAPI+"/*", func(echo.Context) error { return errNoRoute })
	}
	routes.Unguarded().Add(http.MethodOptions, paths.ShlinkAPI+"/*", page.Preflight)
}

// call is one request with a key.
type call struct {
	context.Context
	echo  echo.Context
	actor access.Actor
	// defaultHost is what Shlink calls the default domain, and empty for Terse's own host.
	defaultHost string
	query       *inputs
}

func (h *Handler) withKey(handle func(*call) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		key := page.Key(c.Request().Header)
		if strings.HasSuffix(c.Path(), shortenPath) {
			key = cmp.Or(c.QueryParam("apiKey"), key)
		}
		actor, err := page.Authenticate(c, h.Keys, key)
		if err != nil {
			return err
		}
		return handle(&call{
			Context: c.Request().Context(), echo: c, actor: actor, defaultHost: compat.DefaultHost(c, h.Hosts), query: formInputs(c.QueryParams()),
		})
	}
}

func (c *call) answer(body any) error { return c.echo.JSON(http.StatusOK, body) }

// host is a domain as the services name it, from Shlink's name for it.
func (h *Handler) host(c *call, domain string) string {
	if domain == "" || domain == shlink.DefaultDomain {
		domain = c.defaultHost
	}
	if site := h.Hosts.Find(domain); site != nil {
		return site.Name
	} else if domain == "" || h.Hosts.Own(domain) {
		return h.Hosts.Address.Host
	}
	return domain
}

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
	Links   struct {
		About string `json:"about"`
	} `json:"links"`
}

func (h *Handler) health(c echo.Context) error {
	status, answer := http.StatusOK, health{Status: "pass", Version: spokenVersion}
	if answer.Links.About = h.BaseURL + paths.APIDocs; h.DatabaseLost() {
		status, answer.Status = http.StatusServiceUnavailable, "fail"
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.JSON(status, answer)
}
