package brand

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/site"
	"terse/app/site/theme"
	"terse/internal/colour"
	"terse/paths"
	"terse/static"
	"terse/web/page"
)

const (
	themeFile = "theme.css"
	logoFile  = "logo.png"
	markFile  = "favicon.svg"
)

// MountFiles adds the files that pages load. Every host and role serves them, since visitors' pages load them too.
func (b *Brand) MountFiles(routes page.Routes) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		routes.Add(method, paths.SiteFile(":look", ":name"), b.serveFile)
	}
}

func (b *Brand) serveFile(c echo.Context) error {
	values, header := b.Site.Current(), c.Response().Header()
	mediaType, content := file(values, c.Param("name"))
	// A page from a node that has heard of a change gets this one's older file, but must not keep it.
	header.Set(echo.HeaderCacheControl, static.Caching(len(content) > 0 && c.Param("look") == values.Look))
	header.Set(echo.HeaderXContentTypeOptions, "nosniff")
	if len(content) == 0 {
		return c.NoContent(http.StatusNotFound)
	}
	return c.Blob(http.StatusOK, mediaType, content)
}

func file(values *site.Site, name string) (mediaType string, content []byte) {
	switch name {
	case logoFile:
		return "image/png", values.Logo
	case markFile:
		light := palette(theme.Light, values)
		return "image/svg+xml", static.Mark(colour.Hex(light.Fill), colour.Hex(light.OnFill))
	case themeFile:
		light, dark := palette(theme.Light, values), palette(theme.Dark, values)
		return "text/css; charset=utf-8", fmt.Appendf(nil, "%s\n@media (prefers-color-scheme: dark) { %s }\n", rule(light), rule(dark))
	}
	return "", nil
}

func palette(scheme theme.Scheme, values *site.Site) theme.Palette {
	accent, _ := colour.Parse(site.FieldAccent, cmp.Or(values.Accent, static.Accent)) // It was checked when it was saved.
	return scheme.Palette(accent)
}

func rule(p theme.Palette) string {
	return fmt.Sprintf(
		":root { --accent: %s; --accent-fill: %s; --accent-hover: %s; --on-accent: %s; --accent-text: %s; --accent-soft: %s; --bar: %s; }",
		colour.Hex(p.Line), colour.Hex(p.Fill), colour.Hex(p.Hover), colour.Hex(p.OnFill), colour.Hex(p.Text),
		colour.Hex(p.Soft), colour.Hex(p.Bar))
}
