package importexport

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"terse/app/links"
	"terse/app/slugs"
	"terse/models"
)

// readNames puts the chosen name before the generated one. Most shorteners tell names apart by case, so only
// an alias and Dub's names are found in any.
func (r *reading) readNames(request *links.ImportRequest) {
	if domain := r.cell(Domain); r.own {
		request.Domain = domain
	} else if domain != "" {
		request.Hosts = []string{domain}
	}
	aliasKind := models.SlugAlias
	if r.flag(ExactCase) {
		aliasKind = models.SlugCode
	}
	r.addName(request, "", r.shortLink(AnyCaseLink), models.SlugAlias)
	r.addName(request, r.cell(Alias), "", aliasKind)
	for _, link := range r.customLinks() {
		r.addName(request, "", link, models.SlugCode)
	}
	r.addName(request, r.cell(Code), r.shortLink(ShortLink), models.SlugCode)
	for _, name := range r.listed(r.cell(EarlierAliases)) {
		r.addName(request, name, "", models.SlugAlias)
	}
	for _, name := range r.listed(r.cell(EarlierCodes)) {
		r.addName(request, name, "", models.SlugCode)
	}
}

// addName takes a bare name, a short link or both. With both, the link repeats the name and adds only its host.
func (r *reading) addName(request *links.ImportRequest, bare, link string, kind models.SlugKind) {
	if bare+link == "" {
		return
	}
	host, name := splitLink(link)
	if strings.Contains(bare, "://") {
		host, name = splitLink(bare)
	} else if bare != "" {
		name = unescape(bare)
	}
	if host != "" && !slices.Contains(request.Hosts, host) {
		request.Hosts = append(request.Hosts, host)
	}
	if name != "" {
		request.Names = append(request.Names, slugs.Name{Text: name, Kind: kind})
	} else if len(request.Names) == 0 {
		r.refuse("It is the root of a domain, and not a short link. Say where a root leads under Domains.")
	}
}

// customLinks may be several, as Bitly's API gives them.
func (r *reading) customLinks() []string {
	cell := r.shortLink(CustomLink)
	if cell != "" && !addressShape.MatchString(cell) {
		return []string{cell}
	}
	return r.listed(cell)
}

// namesRead is well past what a link may have, so that each name that is left out is named.
const namesRead = 20

func (r *reading) listed(cell string) (names []string) {
	for name := range strings.FieldsFuncSeq(cell, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		if len(names) == namesRead {
			r.mend("Only the first %d names in a cell were read.", namesRead)
			break
		}
		names = append(names, name)
	}
	return names
}

// splitLink takes a short link with a scheme or without, or only its name.
func splitLink(link string) (host, name string) {
	if _, rest, found := strings.Cut(link, "://"); found {
		link = rest
	} else if !beginsWithHost(link) {
		return "", unescape(link)
	}
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	host, path, _ := strings.Cut(link, "/")
	return host, unescape(path)
}

// beginsWithHost tells bit.ly/a from the names v1.2/notes and report.pdf.
func beginsWithHost(link string) bool {
	first := slugs.FirstSegment(link)
	address, _, _ := strings.Cut(first, ":")
	_, err := netip.ParseAddr(address)
	return err == nil || (strings.Contains(first, ".") && strings.Contains(first, ":")) ||
		(addressShape.MatchString(first) && !documentName.MatchString(link))
}

// unescape undoes what YOURLS and Shlink do to a name: slashes around it, and percent signs within.
func unescape(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.Trim(name, "/")
}
