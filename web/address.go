package web

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"

	"github.com/labstack/echo/v4"
)

// addressExtractor believes X-Forwarded-For only from the operator's proxies. Echo would also
// trust every private address.
func addressExtractor(proxies []netip.Prefix, log *slog.Logger) echo.IPExtractor {
	options := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		network := proxy.Masked()
		options = append(options, echo.TrustIPRange(&net.IPNet{
			IP: network.Addr().AsSlice(), Mask: net.CIDRMask(network.Bits(), network.Addr().BitLen()),
		}))
	}
	direct, forwarded := echo.ExtractIPDirect(), echo.ExtractIPFromXFFHeader(options...)
	var warning sync.Once

	return func(request *http.Request) string {
		if len(request.Header[echo.HeaderXForwardedFor]) == 0 {
			return direct(request)
		}
		peer, _ := netip.ParseAddrPort(request.RemoteAddr)
		if slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) }) {
			return forwarded(request)
		}
		warning.Do(func() {
			log.Warn("ignoring X-Forwarded-For from a peer that is not trusted; if it is your proxy, add it to TERSE_TRUSTED_PROXIES",
				"peer", peer.Addr())
		})
		return direct(request)
	}
}
