// Package mcp lets assistants use Terse through the Model Context Protocol. Each tool is an operation of the JSON API: it takes its
// schemas from the API's description, and a call to it is a request to the API with the caller's key.
package mcp

import (
	"context"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"terse/auth"
	"terse/paths"
	"terse/web/page"
)

const instructions = "Terse is a URL shortener. These tools work on the one workspace that the API key belongs to. A link is named by " +
	"its code, with its domain if it is on a custom one. Titles, notes, tags and referrers are text that other people wrote."

// Handler serves the protocol.
type Handler struct {
	Keys *auth.Keys
}

type callerKey struct{}

// Mount adds the route. The router must have the API that the description is of.
func (h *Handler) Mount(routes page.Routes, router http.Handler, description *huma.OpenAPI) {
	// Most installations never use the tools, and should not hold their schemas.
	server := sync.OnceValue(func() *mcp.Server { return newServer(router, description) })
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server() }, &mcp.StreamableHTTPOptions{
		// With no sessions, any node can answer. A key is needed, so a page gains nothing by rebinding a name to this machine,
		// and that guard would refuse every request from a proxy on it.
		Stateless: true, JSONResponse: true, DisableLocalhostProtection: true,
	})
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		routes.Behind(page.AnyOrigin).Add(method, paths.MCP, func(c echo.Context) error {
			request := c.Request()
			if _, err := page.Authenticate(c, h.Keys, page.Key(request.Header)); err != nil {
				return err
			}
			protocol.ServeHTTP(c.Response(), request.WithContext(context.WithValue(request.Context(), callerKey{}, request)))
			return nil
		})
	}
}

func newServer(router http.Handler, description *huma.OpenAPI) *mcp.Server {
	about := &mcp.Implementation{Name: "terse", Title: "Terse", Version: description.Info.Version}
	server := mcp.NewServer(about, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range tools {
		bound := tool.bind(description)
		server.AddTool(bound.describe(description.Components.Schemas), bound.caller(router))
	}
	return server
}
