package redirect

import (
	"net/url"
	"slices"
	"strings"

	"terse/app/destination"
)

// scanMark is the parameter that a QR code adds to its short link.
const scanMark = "qr=1"

// ScanURL is what a short link's QR code holds.
func ScanURL(shortURL string) string { return shortURL + "?" + scanMark }

// scanned reports whether a visit's query says that it came from a QR code.
func scanned(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == scanMark {
			return true
		}
	}
	return false
}

// forwardQuery adds a visitor's query to a Location, pair by pair as it was sent. A name that the
// owner has set keeps the owner's value.
func forwardQuery(location, query string) string {
	address, fragment, hasFragment := strings.Cut(location, "#")
	_, own, hasQuery := strings.Cut(address, "?")
	taken := map[string]bool{}
	for pair := range strings.SplitSeq(own, "&") {
		taken[nameOf(pair)] = true
	}
	added := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		return pair == "" || pair == scanMark || taken[nameOf(pair)]
	})
	switch {
	case len(added) == 0:
		return location
	case !hasQuery:
		address += "?"
	case own != "" && !strings.HasSuffix(own, "&"):
		address += "&"
	}
	// No browser sends a #, which here would cut off the owner's fragment.
	address += strings.ReplaceAll(strings.Join(added, "&"), "#", "%23")
	if hasFragment {
		address += "#" + fragment
	}
	return destination.Location(address)
}

func nameOf(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	if plain, err := url.QueryUnescape(name); err == nil {
		return plain
	}
	return name
}
