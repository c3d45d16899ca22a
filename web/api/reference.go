package api

import (
	"embed"
	"net/http"

	"github.com/labstack/echo/v4"
	swagger "github.com/swaggo/files/v2"

	"terse/paths"
	referenceviews "terse/views/reference"
	"terse/web/page"
)

var (
	//go:embed reference/start.js reference/style.css
	reference embed.FS
	//go:embed reference/description.md
	description string
	//go:embed reference/imports.md
	aboutImports string
	//go:embed reference/webhooks.md
	aboutWebhooks string
)

// mountReference serves Swagger UI from the binary, so the page needs no other host.
func mountReference(routes page.Routes) {
	routes.GET("/v1/docs", func(c echo.Context) error {
		// Swagger UI's stylesheet draws its icons from data URLs.
		c.Response().Before(func() {
			header := c.Response().Header()
			header.Set("Content-Security-Policy", header.Get("Content-Security-Policy")+"; img-src 'self' data:")
		})
		return page.Render(c, http.StatusOK, referenceviews.Page())
	})
	for _, name := range []string{"start.js", "style.css"} {
		routes.GET("/v1/docs/"+name, echo.StaticFileHandler("reference/"+name, reference))
	}
	// The page has the site's icon, but the route of Swagger's is a released one.
	for _, name := range []string{"swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png"} {
		routes.GET("/v1/docs/"+name, echo.StaticFileHandler(name, swagger.FS))
	}
	routes.GET(paths.Problems+":word", func(c echo.Context) error { return c.Redirect(http.StatusFound, "/v1/docs") })
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		routes.Behind(page.AnyOrigin).Add(method, "/v1/*", noSuchRoute)
	}
}
