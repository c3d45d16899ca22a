package server_test

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/config"
	"terse/server"
)

// These are the names of 1.0.0. Other people's programs are written against them, so this list only grows.
var (
	_ func(...string) (*config.Config, error)                                       = config.Parse
	_ func(context.Context, *config.Config, server.Options) (*server.Server, error) = server.Open
	_ func(*server.Server, context.Context, net.Listener) error                     = (*server.Server).Serve
	_ func(*server.Server) http.Handler                                             = (*server.Server).Handler
	_ func(*server.Server) error                                                    = (*server.Server).Close
)

func TestAProgramStartsTerseThroughThePromisedNames(t *testing.T) {
	settings, err := config.Parse("--data-dir="+t.TempDir(), "--database-url=", "--redis-url=")
	require.NoError(t, err)
	node, err := server.Open(t.Context(), settings, server.Options{Now: time.Now, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- node.Serve(ctx, listener) }()

	ready, err := http.Get("http://" + listener.Addr().String() + "/readyz")
	require.NoError(t, err)
	require.NoError(t, ready.Body.Close())
	require.Equal(t, http.StatusOK, ready.StatusCode)
	unknown := httptest.NewRecorder()
	node.Handler().ServeHTTP(unknown, httptest.NewRequest(http.MethodGet, "/nothing", nil))
	require.Equal(t, http.StatusNotFound, unknown.Code)

	stop()
	require.NoError(t, <-served)
	require.NoError(t, node.Close())
}
