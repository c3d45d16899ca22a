package transfer

import (
	"cmp"
	"net/url"
	"strings"

	"terse/app/slugs"
	"terse/models"
)

// names returns the row's domain and its names, the chosen one before the generated one. Other
// shorteners tell names apart by case, so only Terse's own alias is found in any.
func (r *reading) names() (domain string, names []slugs.Name) {
	domain = r.cell(Domain)
	// A short link repeats the name that a column of its own gives, and then adds only its host.
	for _, pair := range [][2]Field{{Alias, CustomLink}, {Code, ShortLink}} {
		bare, link := r.cell(pair[0]), r.cell(pair[1])
		if bare+link == "" {
			continue
		}
		host, name := splitLink(link)
		if strings.Contains(bare, "://") {
			host, name = splitLink(bare)
		} else if bare != "" {
			name = unescape(bare)
		}
		kind := models.SlugCode
		if pair[0] == Alias && bare != "" && !r.flag(ExactCase) {
			kind = models.SlugAlias
		}
		if domain = cmp.Or(domain, host); name != "" {
			names = append(names, slugs.Name{Text: name, Kind: kind})
		} else if len(names) == 0 {
			r.refuse("It is the root of a domain, and not a short link. Say where a root leads under Domains.")
		}
	}
	if len(names) == 0 {
		return domain, nil
	}
	return domain, append(append(names, r.earlier(EarlierAliases, models.SlugAlias)...), r.earlier(EarlierCodes, models.SlugCode)...)
}

func (r *reading) earlier(field Field, kind models.SlugKind) (names []slugs.Name) {
	for _, name := range strings.FieldsFunc(r.cell(field), func(c rune) bool { return c == ',' || c == ' ' }) {
		if names = append(names, slugs.Name{Text: name, Kind: kind}); len(names) == slugs.KeptNames {
			break
		}
	}
	return names
}

// splitLink takes a short link with a scheme or without, or only its name.
func splitLink(link string) (host, name string) {
	if _, rest, found := strings.Cut(link, "://"); found {
		link = rest
	} else if first, _, _ := strings.Cut(link, "/"); !strings.Contains(first, ".") {
		return "", unescape(link)
	}
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	host, path, _ := strings.Cut(link, "/")
	return host, unescape(path)
}

// unescape undoes what YOURLS and Shlink do to a name: slashes around it, and percent signs within.
func unescape(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.Trim(name, "/")
}
