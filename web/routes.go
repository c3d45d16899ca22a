// Package web is the HTTP face of Terse: the route table, and the guards on each kind of route.
package web

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/config"
	"terse/app/limits"
	"terse/app/metrics"
	"terse/static"
	"terse/web/account"
	"terse/web/admin"
	"terse/web/api"
	"terse/web/dashboard"
	"terse/web/imports"
	"terse/web/page"
	"terse/web/signin"
	"terse/web/team"
	"terse/web/visit"
)

// Site is the parts that the route table mounts.
type Site struct {
	Config    *config.Config
	Log       *slog.Logger
	Limits    *limits.Service
	Metrics   *metrics.Metrics
	Visits    *visit.Handler
	API       *api.Handler
	SignIn    *signin.Handler
	Account   *account.Handler
	Dashboard *dashboard.Handler
	Imports   *imports.Handler
	Team      *team.Handler
	Admin     *admin.Handler
	// Ready returns why the node cannot serve, if it cannot.
	Ready func(context.Context) error
}

// Router returns the whole site. Every route but the visits lies beneath a reserved name.
func (s Site) Router() *echo.Echo {
	e := echo.New()
	e.IPExtractor = addressExtractor(s.Config.TrustedProxies, s.Log)
	e.HTTPErrorHandler = s.answerError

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

	if !s.Config.Role.Includes(config.RoleApp) {
		return e
	}

	logged := bare.With(requestID, logRequests(s.Log), recoverPanics(s.Log), s.requireHTTPS, s.limitRequests, limitBody)
	s.API.Mount(e, logged)
	s.Dashboard.MountShared(logged.With(protectHeaders))
	s.Account.MountPublic(logged.With(protectHeaders))

	pages := logged.With(protectHeaders, csrf(s.Config.Secure()), s.SignIn.Identify, page.RequireRole)
	s.SignIn.Mount(pages)
	s.Visits.MountReports(pages)
	s.Dashboard.MountPublic(pages)
	s.Dashboard.Mount(pages.With(s.SignIn.Require))
	s.Account.Mount(pages.With(s.SignIn.Require))
	s.Team.Mount(pages.With(s.SignIn.Require))
	s.Imports.Mount(pages.With(s.SignIn.Require),
		logged.With(protectHeaders, s.SignIn.Identify, s.SignIn.Require, s.Imports.Receive, csrf(s.Config.Secure()), page.RequireRole))
	s.Admin.Mount(pages.With(s.SignIn.Require))
	return e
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
