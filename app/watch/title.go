package watch

import (
	"bytes"
	"mime"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"terse/app/outbound"
)

// titleOf returns the text of an HTML page's title, or nothing.
func titleOf(page outbound.Response) string {
	contentType := page.Header.Get("Content-Type")
	if kind, _, _ := mime.ParseMediaType(contentType); kind != "text/html" && kind != "application/xhtml+xml" {
		return ""
	}
	text, err := charset.NewReader(bytes.NewReader(page.Body), contentType)
	if err != nil {
		return ""
	}
	var title string
	inTitle, drawings := false, 0 // An inline SVG has titles of its own.
	for tokens := html.NewTokenizer(text); tokens.Next() != html.ErrorToken; {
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
