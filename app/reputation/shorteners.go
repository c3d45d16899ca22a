package reputation

import (
	"slices"
	"strings"

	"terse/app/destination"
	"terse/internal/fault"
)

// shorteners let anyone point a link anywhere. A service's own short domain, such as youtu.be,
// cannot hide a destination and does not belong here.
var shorteners = []string{
	"adf.ly", "bit.do", "bit.ly", "bitly.com", "buff.ly", "clck.ru", "cutt.ly", "da.gd", "dub.sh", "goo.su", "is.gd",
	"j.mp", "lnkd.in", "ouo.io", "ow.ly", "rb.gy", "rebrand.ly", "s.id", "short.gy", "shorte.st", "shorturl.at",
	"t.co", "t.ly", "tiny.cc", "tiny.one", "tinyurl.com", "v.gd",
}

func (g *Gate) shortener(url destination.URL) *fault.Error {
	host := "." + url.Host
	if g.config.AllowShorteners || !slices.ContainsFunc(shorteners, func(name string) bool { return strings.HasSuffix(host, "."+name) }) {
		return nil
	}
	return fault.New(fault.UnsafeDestination,
		"%s is another link shortener, which hides the real destination. Shorten the page that it leads to.", url.Host)
}
