package destination

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Schemes lists the schemes of apps that the operator allows, in lower case.
type Schemes []string

var (
	schemeName = regexp.MustCompile(`^[a-z][a-z0-9+.-]*$`)
	// unsafeSchemes run script, or read the visitor's own files.
	unsafeSchemes = []string{"javascript", "data", "file", "blob", "vbscript"}
)

// ParseSchemes reads the operator's list. A scheme may be written with its colon and slashes.
func ParseSchemes(typed []string) (schemes Schemes, err error) {
	for _, entry := range typed {
		switch scheme := strings.ToLower(strings.TrimRight(strings.TrimSpace(entry), ":/")); {
		case slices.Contains(unsafeSchemes, scheme):
			return nil, fmt.Errorf("%s: cannot be allowed, since it runs script or reads the visitor's files", scheme)
		case scheme == "" || scheme == "http" || scheme == "https":
		case !schemeName.MatchString(scheme):
			return nil, fmt.Errorf("%q is not a scheme. Give a list such as mailto,tel,myapp", entry)
		default:
			schemes = append(schemes, scheme)
		}
	}
	return schemes, nil
}

// Parse is the package's Parse, and also accepts the addresses of these apps.
func (s Schemes) Parse(raw string) (URL, error) {
	text := strings.TrimSpace(raw)
	scheme := schemeOf(text)
	switch {
	case slices.Contains(s, scheme):
		return parseApp(scheme, text)
	case len(s) > 0 && scheme != "" && ForApp(text) && !hostAndPort.MatchString(text):
		return URL{}, invalid("Only %s addresses can be shortened, and this one begins with %.40s:.",
			english.WordSeries(append([]string{"http", "https"}, s...), "and"), scheme)
	}
	return Parse(text)
}

// ParseStored reads a Text that was accepted before, whichever schemes are allowed now.
func ParseStored(text string) (URL, error) {
	if ForApp(text) {
		return parseApp(schemeOf(text), text)
	}
	return Parse(text)
}

// ForApp reports whether an accepted Text opens an app, and not a web page.
func ForApp(text string) bool {
	scheme, _, _ := strings.Cut(text, ":")
	return !strings.EqualFold(scheme, "https") && !strings.EqualFold(scheme, "http")
}

func schemeOf(text string) string {
	return strings.ToLower(strings.TrimSuffix(schemePrefix.FindString(text), ":"))
}

// parseApp looks for a host, so that ftp://example.com does not get round a block on example.com.
func parseApp(scheme, text string) (URL, error) {
	if err := checkText(text); err != nil {
		return URL{}, err
	}
	app := URL{Text: text, Location: escape(text), App: scheme}
	_, app.Path, _ = strings.Cut(app.Location, ":")
	if app.Path == "" {
		return URL{}, invalid("The address has nothing after %s:.", scheme)
	}
	if strings.HasPrefix(app.Path, "//") {
		if web, err := whatwg.Parse("https:" + app.Path); err == nil && (strings.Contains(web.Hostname(), ".") || web.IsIPv6()) {
			app.Host, app.Path = strings.TrimSuffix(web.Hostname(), "."), web.Pathname()+web.Search()
		}
	}
	return app, nil
}
