package api

import (
	"embed"
	"net/http"

	"github.com/labstack/echo/v4"
	swagger "github.com/swaggo/files/v2"

	"terse/web/page"
)

var (
	//go:embed reference/index.html reference/start.js reference/style.css
	reference embed.FS
	//go:embed reference/description.md
	description string
)

// mountReference serves Swagger UI from the binary, so the page needs no other host.
func mountReference(routes page.Routes) {
	routes.GET("/v1/docs", func(c echo.Context) error {
		header := c.Response().Header()
		page.Protect(header)
		// Swagger UI's stylesheet draws its icons from data URLs.
		header.Set("Content-Security-Policy", header.Get("Content-Security-Policy")+"; img-src 'self' data:")
		return echo.StaticFileHandler("reference/index.html", reference)(c)
	})
	for _, name := range []string{"start.js", "style.css"} {
		routes.GET("/v1/docs/"+name, echo.StaticFileHandler("reference/"+name, reference))
	}
	for _, name := range []string{"swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png"} {
		routes.GET("/v1/docs/"+name, echo.StaticFileHandler(name, swagger.FS))
	}
	routes.GET(problemsPath+":word", func(c echo.Context) error { return c.Redirect(http.StatusFound, "/v1/docs") })
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		routes.Add(method, "/v1/*", noSuchRoute)
	}
}
