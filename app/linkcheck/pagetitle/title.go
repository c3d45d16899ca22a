// Package pagetitle reads the title of a page that was fetched, as a browser would.
package pagetitle

import (
	"bytes"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding/charmap"

	"terse/internal/safehttp"
)

// Of returns the text of an HTML page's title, or nothing.
func Of(page safehttp.Response) string {
	contentType := page.Header.Get("Content-Type")
	if kind, _, _ := mime.ParseMediaType(contentType); kind != "text/html" && kind != "application/xhtml+xml" {
		return ""
	}
	declared := declaredEncoding(page.Body, contentType)
	if declared == nil {
		if title := titleIn(page.Body); utf8.ValidString(title) {
			return title
		}
		declared = charmap.Windows1252
	}
	text, err := declared.NewDecoder().Bytes(page.Body)
	// A page that is not in the encoding that it declares gets no title, rather than a garbled one.
	if title := titleIn(text); err == nil && !strings.ContainsRune(title, utf8.RuneError) {
		return title
	}
	return ""
}

func titleIn(page []byte) string {
	var title string
	inTitle, drawings := false, 0 // An inline SVG has titles of its own.
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.StartTagToken && token.DataAtom == atom.Svg:
			drawings++
		case token.Type == html.EndTagToken && token.DataAtom == atom.Svg:
			drawings--
		case token.Type == html.StartTagToken && token.DataAtom == atom.Title:
			inTitle = drawings <= 0
		case inTitle && token.Type == html.TextToken:
			title += token.Data
		case inTitle:
			return title
		}
	}
	return "" // A title with no end was cut off by the limit.
}
