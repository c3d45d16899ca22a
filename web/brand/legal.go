package brand

import (
	"context"
	"io"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"terse/internal/fault"
	"terse/paths"
	brandviews "terse/views/brand"
	"terse/web/page"
)

// markdown leaves out raw HTML and links that run script, as goldmark does unless it is told otherwise.
var markdown = goldmark.New(
	// The content security policy forbids the style attribute that would align a cell.
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Linkify),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
)

// MountLegal adds the terms and the privacy policy, which anyone may read.
func (b *Brand) MountLegal(routes page.Routes) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		routes.Add(method, paths.Terms, func(c echo.Context) error { return showLegal(c, "Terms", b.Site.Current().Terms) })
		routes.Add(method, paths.Privacy, func(c echo.Context) error { return showLegal(c, "Privacy policy", b.Site.Current().Privacy) })
	}
}

func showLegal(c echo.Context, title, written string) error {
	if written == "" {
		return fault.New(fault.NotFound, "This service has not published that page.")
	}
	source := []byte(written)
	document := markdown.Parser().Parse(text.NewReader(source))
	first, isHeading := document.FirstChild().(*ast.Heading)
	html := templ.ComponentFunc(func(_ context.Context, out io.Writer) error { return markdown.Renderer().Render(out, source, document) })
	return page.Render(c, http.StatusOK, brandviews.LegalPage(title, isHeading && first.Level == 1, html))
}
