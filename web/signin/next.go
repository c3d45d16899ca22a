package signin

import (
	"net/url"
	"path"
	"strings"

	"terse/paths"
)

// returnPath is where to go after signing in: the wanted page if it is in the dashboard, or else
// home. Being on this host is not enough, since any short link is, and leads anywhere.
func returnPath(wanted string) string {
	parsed, err := url.Parse(wanted)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" {
		return paths.Links
	}
	area, _, _ := strings.Cut(strings.TrimPrefix(parsed.Path, "/"), "/")
	if (area != "app" && area != "admin") || path.Clean("/"+parsed.Path) != parsed.Path || strings.Contains(parsed.Path, `\`) {
		return paths.Links
	}
	return (&url.URL{Path: parsed.Path, RawQuery: parsed.Query().Encode()}).String()
}

func withNext(target, next string) string {
	if next == paths.Links {
		return target
	}
	return target + "?" + url.Values{"next": {next}}.Encode()
}
