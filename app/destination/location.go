package destination

import (
	"strings"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// parts is an address cut at its host, with every byte kept.
type parts struct {
	scheme string // "https://"
	host   string
	port   string // ":8080"
	rest   string // from the first /, ? or #
}

// split cuts a text that begins with scheme://.
func split(text string) parts {
	start := strings.Index(text, "://") + len("://")
	end := len(text)
	if length := strings.IndexAny(text[start:], "/?#"); length >= 0 {
		end = start + length
	}
	host, port := text[start:end], ""
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon:]
	}
	return parts{scheme: text[:start], host: host, port: port, rest: text[end:]}
}

// Location is Parse(text).Location for a Text that Parse has accepted.
// It allocates nothing for plain ASCII, which is nearly every destination.
func Location(text string) string {
	if ForApp(text) {
		return escape(text)
	}
	typed := split(text)
	if literal(typed.host) {
		if printable(typed.rest) {
			return text
		}
		return typed.location(typed.host)
	}
	parsed, err := whatwg.Parse(typed.scheme + typed.host)
	if err != nil {
		// The Unicode tables have changed since this host was accepted; let the browser decide.
		return escape(text)
	}
	return typed.location(parsed.Hostname())
}

// Beneath adds an escaped path, which begins with a slash, to that of a Location. One with no host, such as mailto:, stays as it is.
func Beneath(location, path string) string {
	if _, rest, _ := strings.Cut(location, ":"); !strings.HasPrefix(rest, "//") {
		return location
	}
	typed := split(location)
	if typed.host == "" {
		return location
	}
	end := strings.IndexAny(typed.rest+"?", "?#")
	return typed.scheme + typed.host + typed.port + strings.TrimSuffix(typed.rest[:end], "/") + path + typed.rest[end:]
}

// location changes only what a header cannot carry.
func (p parts) location(asciiHost string) string {
	if literal(p.host) {
		asciiHost = p.host
	}
	return p.scheme + asciiHost + p.port + escape(p.rest)
}

// literal reports whether a host needs no decoding. Percent escapes may hide a Unicode name.
func literal(host string) bool { return printable(host) && !strings.Contains(host, "%") }

func printable(text string) bool {
	for i := range len(text) {
		if needsEscape(text[i]) {
			return false
		}
	}
	return true
}

func needsEscape(b byte) bool { return b == ' ' || b >= utf8.RuneSelf }

func escape(text string) string {
	const hex = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(text))
	for _, b := range []byte(text) {
		if needsEscape(b) {
			escaped = append(escaped, '%', hex[b>>4], hex[b&0xF])
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}
