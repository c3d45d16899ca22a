package visit

import (
	"net/http"

	"terse/internal/proxies"
)

// PlaceHeaders names the headers in which a CDN says where a visitor is. Anyone can send them, so only a trusted proxy's count.
type PlaceHeaders struct {
	Country, Region, City string
	Proxies               *proxies.Trusted
}

// Named reports whether there is any header to read.
func (h *PlaceHeaders) Named() bool { return h.Country != "" || h.Region != "" || h.City != "" }

func (h *PlaceHeaders) read(request *http.Request) (country, region, city string) {
	if !h.Named() || !h.Proxies.Contains(proxies.Peer(request.RemoteAddr)) {
		return "", "", ""
	}
	return request.Header.Get(h.Country), request.Header.Get(h.Region), request.Header.Get(h.City)
}
