package visit

import (
	"net/http"
	"net/netip"
	"slices"
)

// CountryHeader is the header in which a CDN gives a visitor's country. Its zero value believes nobody.
type CountryHeader struct {
	Name    string
	Proxies []netip.Prefix
}

// read returns the header only if it came from a trusted proxy, since anyone can send it.
func (h CountryHeader) read(request *http.Request) string {
	if h.Name == "" {
		return ""
	}
	peer, _ := netip.ParseAddrPort(request.RemoteAddr)
	if !slices.ContainsFunc(h.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) }) {
		return ""
	}
	return request.Header.Get(h.Name)
}
