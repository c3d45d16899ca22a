package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/internal/proxies"
)

func addressExtractor(trusted *proxies.Trusted) echo.IPExtractor {
	direct := echo.ExtractIPDirect()
	return func(request *http.Request) string {
		if lines := request.Header[proxies.Header]; len(lines) > 0 {
			return trusted.Caller(proxies.Peer(request.RemoteAddr), lines).String()
		}
		return direct(request)
	}
}
