package links

import (
	"net/url"
	"strings"

	"terse/app/redirect"
)

// NameIn returns the name in a code or in one of our short URLs, and nothing for another site's URL.
func (s *Service) NameIn(typed string) string {
	typed = strings.TrimSpace(typed)
	if name := redirect.TrimName(typed); !strings.Contains(name, "/") {
		return name
	}
	if !strings.Contains(typed, "://") {
		typed = "//" + typed
	}
	short, err := url.Parse(typed)
	if _, ownHost, _ := strings.Cut(s.BaseURL, "://"); err != nil || !strings.EqualFold(short.Host, ownHost) {
		return ""
	}
	return redirect.TrimName(short.Path)
}
