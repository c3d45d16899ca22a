// Package destination reads the address that a link leads to. It judges the host as a browser
// would, but keeps what was typed: a URL that is taken apart and rebuilt rarely comes back the same.
package destination

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"terse/internal/fault"
)

// MaxBytes is the longest Text that Parse accepts.
const MaxBytes = 8192

// URL is an accepted destination.
type URL struct {
	// Text is what was typed, trimmed, with https:// added if it had no scheme.
	Text string
	// Location is the value of a redirect's Location header.
	Location string
	// Host is the name a browser would look up: lower case, punycode, with no port or trailing dot.
	// An IP address is in its canonical form, and in brackets if it is IPv6.
	Host string
	// Port is empty for the scheme's usual one.
	Port string
	// Path is the path and query that a browser would send.
	Path string
	// App is the scheme of an address that is not the web's, in lower case. Such a one has a Host only if that reads as a domain.
	App string
}

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	// hostAndPort tells example.com:8080 and wiki:8080/a from tel:5550100.
	hostAndPort = regexp.MustCompile(`^((?i:localhost)|[^:]*\.[^:]*):\d+($|[/?#])|^[^:]*:\d+/`)
)

// Parse accepts an http or https address, or returns a fault.Invalid that says what is wrong with it.
func Parse(raw string) (URL, error) {
	text, err := withScheme(strings.TrimSpace(raw))
	if err != nil {
		return URL{}, err
	}
	if err := checkText(text); err != nil {
		return URL{}, err
	}
	typed := split(text)
	if err := checkAuthority(typed); err != nil {
		return URL{}, err
	}
	parsed, err := whatwg.Parse(text)
	if err != nil || !wellFormed(typed.host, parsed) {
		return URL{}, invalid("%.80q is not a valid host. Check its spelling and any port.", typed.host+typed.port)
	}
	return URL{
		Text:     text,
		Location: typed.location(parsed.Hostname()),
		Host:     strings.TrimSuffix(parsed.Hostname(), "."),
		Port:     parsed.Port(),
		Path:     parsed.Pathname() + parsed.Search(),
	}, nil
}

func withScheme(text string) (string, error) {
	if text == "" {
		return "", invalid("Enter a web address, such as https://example.com/page.")
	}
	match := schemePrefix.FindStringSubmatch(text)
	if match == nil || hostAndPort.MatchString(text) {
		return "https://" + text, nil
	}
	scheme := strings.ToLower(match[1])
	if scheme != "http" && scheme != "https" {
		return "", invalid("Only http and https addresses can be shortened, and this one begins with %.40s:.", scheme)
	}
	if !strings.HasPrefix(text[len(match[0]):], "//") {
		return "", invalid("The address must begin with %s:// and then a host.", scheme)
	}
	return text, nil
}

func checkText(text string) error {
	switch {
	case len(text) > MaxBytes:
		return invalid("The address is too long: the limit is 8,192 bytes, and it has %d.", len(text))
	case !utf8.ValidString(text):
		return invalid("The address is not valid UTF-8 text.")
	case strings.ContainsFunc(text, unicode.IsControl):
		return invalid("The address holds a control character, such as a tab or a line break.")
	}
	return nil
}

// checkAuthority refuses the forms whose host people and parsers read differently.
func checkAuthority(typed parts) error {
	switch authority := typed.host + typed.port; {
	case strings.Contains(authority, `\`):
		return invalid("The address has a backslash before its path. Use / instead.")
	case strings.Contains(authority, "@"):
		return invalid("The address must not hold a user name or password before its host.")
	case typed.host == "":
		return invalid("The address has no host. It should look like https://example.com/page.")
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, format, args...)
}
