package visit

import (
	"net/http"
	"net/netip"
	"slices"
)

// PlaceHeaders names the headers in which a CDN says where a visitor is. Its zero value believes nobody.
type PlaceHeaders struct {
	Country, Region, City string
	Proxies               []netip.Prefix
}

// read returns the headers only if they came from a trusted proxy, since anyone can send them.
func (h *PlaceHeaders) read(request *http.Request) (country, region, city string) {
	if h.Country == "" && h.Region == "" && h.City == "" {
		return "", "", ""
	}
	peer, _ := netip.ParseAddrPort(request.RemoteAddr)
	if !slices.ContainsFunc(h.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) }) {
		return "", "", ""
	}
	return request.Header.Get(h.Country), request.Header.Get(h.Region), request.Header.Get(h.City)
}
