// Package brand puts the site's name and look on every page and mail, and serves its files and its legal pages.
package brand

import (
	"bytes"
	"fmt"
	"image/png"
	"io"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/site"
	"terse/auth"
	"terse/paths"
	"terse/static"
	"terse/views/ui"
)

// Brand reads the site's values from memory, so it adds no query to a page or a visit.
type Brand struct {
	Site    *site.Service
	BaseURL string
}

// Render makes Brand the echo.Renderer. Its data is a templ component.
func (b *Brand) Render(out io.Writer, _ string, data any, c echo.Context) error {
	component, ok := data.(templ.Component)
	if !ok {
		return fmt.Errorf("a %T cannot be drawn", data)
	}
	ctx := ui.WithSite(c.Request().Context(), b.view(b.Site.Current()))
	if actor, signedIn := auth.ActorFrom(ctx); signedIn {
		ctx = ui.WithWorkspace(ctx, actor.WorkspaceID)
	}
	return component.Render(ctx, out)
}

// view gives the legal pages whole URLs, since a custom domain does not serve them.
func (b *Brand) view(values *site.Site) ui.Site {
	view := ui.Site{
		Name: values.Name, Support: values.SupportEmail, Private: values.Private(), Icon: static.Path(markFile), IconWidth: ui.IconHeight,
	}
	if values.Accent != "" {
		view.Theme, view.Icon = paths.SiteFile(values.Look, themeFile), paths.SiteFile(values.Look, markFile)
	}
	if logo, err := png.DecodeConfig(bytes.NewReader(values.Logo)); err == nil {
		view.Icon, view.IconWidth = paths.SiteFile(values.Look, logoFile), max(1, logo.Width*ui.IconHeight/logo.Height)
	}
	if values.Terms != "" {
		view.Terms = b.BaseURL + paths.Terms
	}
	if values.Privacy != "" {
		view.Privacy = b.BaseURL + paths.Privacy
	}
	return view
}
