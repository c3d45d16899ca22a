// Package web is the HTTP face of Terse: the route table, and the guards on each kind of route.
package web

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/config"
	"terse/app/domains"
	"terse/app/ratelimit"
	"terse/internal/metrics"
	"terse/internal/proxies"
	"terse/static"
	"terse/web/admin"
	"terse/web/analytics"
	"terse/web/api"
	"terse/web/brand"
	"terse/web/compat/shlink"
	"terse/web/compat/yourls"
	"terse/web/digests"
	webdomains "terse/web/domains"
	"terse/web/imports"
	"terse/web/links"
	"terse/web/mcp"
	"terse/web/notices"
	"terse/web/page"
	"terse/web/public"
	"terse/web/settings"
	"terse/web/signin"
	"terse/web/team"
	"terse/web/upgrade"
	"terse/web/visit"
	"terse/web/webhooks"
)

// Site is the parts that the route table mounts.
type Site struct {
	Config    *config.Config
	Log       *slog.Logger
	Hosts     *domains.Directory
	Proxies   *proxies.Trusted
	Limits    *ratelimit.Service
	Metrics   *metrics.Metrics
	Brand     *brand.Brand
	Visits    *visit.Handler
	API       *api.Handler
	MCP       *mcp.Handler
	Shlink    *shlink.Handler
	YOURLS    *yourls.Handler
	SignIn    *signin.Handler
	Public    *public.Handler
	Links     *links.Handler
	Analytics *analytics.Handler
	Digests   *digests.Handler
	Domains   *webdomains.Handler
	Webhooks  *webhooks.Handler
	Notices   *notices.Handler
	Settings  *settings.Handler
	Upgrade   *upgrade.Handler
	Imports   *imports.Handler
	Team      *team.Handler
	Admin     *admin.Handler
	// Ready returns why the node cannot serve, if it cannot.
	Ready func(context.Context) error
}

// Router returns the whole site. Every route but the visits lies beneath a reserved name.
func (s Site) Router() *echo.Echo {
	e := echo.New()
	e.IPExtractor = addressExtractor(s.Proxies)
	e.HTTPErrorHandler, e.Renderer = s.answerErrors(false), s.Brand

	if s.Config.MetricsListen != "" {
		e.Use(measure(s.Metrics))
	}

	bare := page.NewRoutes(e)
	if s.Config.Role.Includes(config.RoleRedirect) {
		s.Visits.Mount(bare)
	}
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		bare.Add(method, "/healthz", alive)
		bare.Add(method, "/readyz", s.ready)
		bare.Add(method, "/static/*", echo.WrapHandler(static.Handler()), compress)
	}
	s.Brand.MountFiles(bare)

	if !s.Config.Role.Includes(config.RoleApp) {
		return e
	}

	logged := s.logged(bare)
	s.API.Mount(e, logged)
	s.MCP.Mount(logged, e, s.API.Description())
	s.mountOtherAPIs(logged)
	s.Analytics.MountShared(logged.With(protectHeaders))
	s.Brand.MountLegal(logged)
	s.Settings.MountPublic(logged.With(protectHeaders))
	s.Digests.MountPublic(logged.With(protectHeaders))

	pages := logged.With(protectHeaders, csrf(s.Config.Secure()), s.SignIn.Identify, s.Digests.OfferSwitch, page.RequireRole)
	s.SignIn.Mount(pages)
	s.Visits.MountReports(pages)
	s.Public.Mount(pages)
	s.Team.MountInvitation(pages.With(s.SignIn.RequireOrSignUp))

	signedIn := pages.With(s.SignIn.Require)
	s.Links.Mount(signedIn)
	s.Analytics.Mount(signedIn)
	s.Digests.Mount(signedIn)
	s.Domains.Mount(signedIn)
	s.Webhooks.Mount(signedIn)
	s.Notices.Mount(signedIn)
	s.Settings.Mount(signedIn)
	s.Upgrade.Mount(signedIn)
	s.Team.Mount(signedIn)
	s.Imports.Mount(signedIn,
		logged.With(protectHeaders, s.SignIn.Identify, s.SignIn.Require, s.Imports.Receive, csrf(s.Config.Secure()), page.RequireRole))
	s.Admin.Mount(signedIn)
	return e
}

// logged adds the guards of every route but the visits, the probes and the files.
func (s Site) logged(bare page.Routes) page.Routes {
	return bare.With(requestID, logRequests(s.Log), recoverPanics(s.Log), s.requireHTTPS, s.limitRequests, limitBody)
}

func (s Site) mountOtherAPIs(routes page.Routes) {
	s.Shlink.Mount(routes)
	s.YOURLS.Mount(routes)
}

func alive(c echo.Context) error {
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.String(http.StatusOK, "ok\n")
}

func (s Site) ready(c echo.Context) error {
	if err := s.Ready(c.Request().Context()); err != nil {
		return c.String(http.StatusServiceUnavailable, err.Error()+"\n")
	}
	return alive(c)
}
