package pagetitle

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var (
	charsetParameter = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w.:-]+)`)
	xmlDeclaration   = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)
)

// declaredEncoding is nil if the page declares none. DetermineEncoding looks for a meta tag only in the first 1,024 bytes,
// where a browser also heeds a later one.
func declaredEncoding(page []byte, contentType string) encoding.Encoding {
	if declared, _, certain := charset.DetermineEncoding(page, contentType); certain {
		return declared
	}
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.DataAtom == atom.Meta {
			if declared := encodingNamed(metaCharset(token)); declared != nil {
				return declared
			}
		}
	}
	if found := xmlDeclaration.FindSubmatch(page); found != nil {
		return encodingNamed(string(found[1]))
	}
	return nil
}

func metaCharset(meta html.Token) string {
	attributes := map[string]string{}
	for _, attribute := range meta.Attr {
		attributes[attribute.Key] = attribute.Val
	}
	found := charsetParameter.FindStringSubmatch(attributes["content"])
	if attributes["charset"] == "" && found != nil && strings.EqualFold(attributes["http-equiv"], "content-type") {
		return found[1]
	}
	return attributes["charset"]
}

func encodingNamed(label string) encoding.Encoding {
	named, name := charset.Lookup(label)
	if strings.HasPrefix(name, "utf-16") { // The label was read as ASCII, so it is wrong.
		return unicode.UTF8
	}
	return named
}
