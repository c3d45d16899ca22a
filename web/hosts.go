package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/config"
	"terse/static"
	"terse/web/page"
)

// ByHost sends the requests for a custom host, or for one beneath it, to a router that has only visits and the APIs of other
// shorteners, whose clients know that host. All others go to the whole site.
func (s Site) ByHost(whole *echo.Echo) http.Handler {
	own, visits := s.Config.Public().Host, s.visitsRouter()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host == own || !s.onCustomDomain(r) {
			whole.ServeHTTP(w, r)
		} else {
			visits.ServeHTTP(w, r)
		}
	})
}

// onCustomDomain leaves out probes beneath a custom host, where an operator may have named the nodes.
func (s Site) onCustomDomain(r *http.Request) bool {
	return s.Hosts.Find(r.Host) != nil || (s.Hosts.Beneath(r.Host) && r.URL.Path != "/healthz" && r.URL.Path != "/readyz")
}

func (s Site) visitsRouter() *echo.Echo {
	e := echo.New()
	e.IPExtractor = addressExtractor(s.Proxies)
	e.HTTPErrorHandler, e.Renderer = s.answerErrors(true), s.Brand
	if s.Config.MetricsListen != "" {
		e.Use(measure(s.Metrics))
	}
	bare := page.NewRoutes(e)
	if s.Config.Role.Includes(config.RoleRedirect) {
		s.Visits.Mount(bare)
	}
	bare.GET("/static/*", echo.WrapHandler(static.Handler()), compress)
	s.Brand.MountFiles(bare)
	if s.Config.Role.Includes(config.RoleApp) {
		s.mountOtherAPIs(s.logged(bare))
	}
	return e
}

// requireHTTPS keeps pages and the API off the plain listener when Terse ends TLS itself.
func (s Site) requireHTTPS(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if s.Config.TLSListen == "" || c.IsTLS() {
			return next(c)
		}
		origin := s.Config.BaseURL
		if site := s.Hosts.Find(c.Request().Host); site != nil {
			origin = s.Hosts.Origin(site.Name)
		}
		return c.Redirect(http.StatusTemporaryRedirect, origin+c.Request().URL.RequestURI())
	}
}

// VisitsOnly is the site as a node with the redirect role serves it.
func (s Site) VisitsOnly() http.Handler {
	settings := *s.Config
	settings.Role, s.Config = config.RoleRedirect, &settings
	return s.ByHost(s.Router())
}
