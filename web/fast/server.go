// Package fast is the redirect listener. It answers redirects on fasthttp, and hands every other request to a net/http handler, so
// that each page and refusal exists once.
package fast

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"terse/internal/metrics"
	"terse/internal/proxies"
	"terse/web/visit"
)

// Limits bound what one client, or all together, can hold.
type Limits struct {
	ReadTimeout, WriteTimeout, IdleTimeout time.Duration
	// HeaderBytes is as http.Server's MaxHeaderBytes.
	HeaderBytes int
	Connections int
}

// Options are the parts of a Server.
type Options struct {
	Limits
	Visits *visit.Handler
	// Pages has the routes of Visits among its own.
	Pages   http.Handler
	Proxies *proxies.Trusted
	// Metrics is nil if they are off.
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

// headerSlack is what net/http allows beyond MaxHeaderBytes.
const headerSlack = 4096

// Server serves one listener. Its methods are those of http.Server.
type Server struct {
	options  Options
	listener net.Listener
	http     fasthttp.Server
	// open is every request's context, and ends with Close. fasthttp's own would end as soon as Shutdown began.
	open   context.Context
	cutOff context.CancelFunc
}

// New returns a server, which owns the listener from here on.
func New(listener net.Listener, options Options) *Server {
	s := &Server{options: options}
	s.open, s.cutOff = context.WithCancel(context.Background())
	s.listener = &acceptor{Listener: listener, open: s.open, log: options.Log}
	s.http = fasthttp.Server{
		Handler: s.handle, HeaderReceived: skipUnwantedBody, ErrorHandler: refuseUnreadable, Logger: logger{options.Log},
		ReadTimeout: options.ReadTimeout, WriteTimeout: options.WriteTimeout, IdleTimeout: options.IdleTimeout,
		Concurrency: options.Connections, MaxRequestBodySize: maxBodyBytes,
		// The buffer is also the limit on headers, so it is large, and a connection holds one only while it is parsed.
		ReadBufferSize: options.HeaderBytes + headerSlack, ReduceMemoryUsage: true,
		CloseOnShutdown: true, LazyRequestTime: true, SecureErrorLogMessage: true,
		NoDefaultServerHeader: true, NoDefaultContentType: true, DisablePreParseMultipartForm: true,
	}
	return s
}

// Serve returns nil once Shutdown or Close has been called.
func (s *Server) Serve() error { return s.http.Serve(s.listener) }

// Shutdown stops accepting, and waits for the requests in flight until the context ends.
func (s *Server) Shutdown(ctx context.Context) error {
	err := s.http.ShutdownWithContext(ctx)
	_ = s.listener.Close() // fasthttp knows of it only once Serve has begun.
	return err
}

// Close drops every connection.
func (s *Server) Close() error {
	s.cutOff()
	if err := s.listener.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

func (s *Server) handle(ctx *fasthttp.RequestCtx) {
	defer func() {
		if cause := recover(); cause != nil { // fasthttp would let it end the process.
			s.options.Log.Error("a handler panicked", "error", cause, "stack", string(debug.Stack()))
			refuse(ctx, http.StatusInternalServerError)
		}
	}()
	s.answer(ctx)
}

// refuseUnreadable answers what could not be parsed.
func refuseUnreadable(ctx *fasthttp.RequestCtx, err error) {
	_, headersTooLong := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	slow, _ := errors.AsType[*net.OpError](err)
	switch {
	case headersTooLong:
		refuse(ctx, http.StatusRequestHeaderFieldsTooLarge)
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		refuse(ctx, http.StatusRequestEntityTooLarge)
	case errors.Is(err, fasthttp.ErrUnsupportedTransferEncoding):
		refuse(ctx, http.StatusNotImplemented)
	case slow != nil && slow.Timeout():
		refuse(ctx, http.StatusRequestTimeout)
	default:
		refuse(ctx, http.StatusBadRequest)
	}
}

func refuse(ctx *fasthttp.RequestCtx, status int) {
	ctx.Error(fmt.Sprint(status, " ", http.StatusText(status)), status)
	ctx.SetContentType("text/plain; charset=utf-8")
	hangUp(ctx)
}

// hangUp ends a connection after this answer, though its client may still be sending.
func hangUp(ctx *fasthttp.RequestCtx) {
	ctx.SetConnectionClose()
	connectionOf(ctx).unread.Store(true)
}

type logger struct{ log *slog.Logger }

// Printf leaves out what one client's connection did, which is no news to an operator, as net/http does.
func (l logger) Printf(format string, args ...any) {
	level := slog.LevelWarn
	if strings.HasPrefix(format, "error when serving connection") {
		level = slog.LevelDebug
	}
	l.log.Log(context.Background(), level, "redirect listener: "+fmt.Sprintf(format, args...))
}
