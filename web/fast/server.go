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
	"strings"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	"terse/internal/metrics"
	"terse/internal/panics"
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

const (
	// headerSlack is what net/http allows beyond MaxHeaderBytes.
	headerSlack = 4096
	keptBuffers = 256
)

// Server serves one listener. Its methods are those of http.Server.
type Server struct {
	options  Options
	acceptor *acceptor
	// fasthttp's buffer is also its limit on headers, so it is large. The first connections keep theirs, which is faster and
	// allocates nothing. Any further one borrows a buffer only while a request is parsed.
	keeping, borrowing *fasthttp.Server
	// open is every request's context, and ends with Close. fasthttp's own would end as soon as Shutdown began.
	open   context.Context
	cutOff context.CancelFunc
}

// New returns a server, which owns the listener from here on.
func New(listener net.Listener, options Options) *Server {
	s := &Server{options: options}
	s.open, s.cutOff = context.WithCancel(context.Background())
	kept := min(keptBuffers, options.Connections/2)
	s.acceptor = &acceptor{Listener: listener, first: newLane(listener.Addr(), kept), open: s.open, log: options.Log}
	s.keeping, s.borrowing = s.newHTTP(), s.newHTTP()
	s.borrowing.ReduceMemoryUsage, s.borrowing.Concurrency = true, options.Connections-kept
	return s
}

func (s *Server) newHTTP() *fasthttp.Server {
	return &fasthttp.Server{
		Handler: s.handle, HeaderReceived: skipUnwantedBody, ErrorHandler: refuseUnreadable, Logger: logger{s.options.Log},
		ReadTimeout: s.options.ReadTimeout, WriteTimeout: s.options.WriteTimeout, IdleTimeout: s.options.IdleTimeout,
		ReadBufferSize: s.options.HeaderBytes + headerSlack, MaxRequestBodySize: maxBodyBytes,
		CloseOnShutdown: true, LazyRequestTime: true, SecureErrorLogMessage: true,
		NoDefaultServerHeader: true, NoDefaultContentType: true, DisablePreParseMultipartForm: true,
	}
}

// Serve returns nil once Shutdown or Close has been called.
func (s *Server) Serve() error {
	var serving errgroup.Group
	serving.Go(func() error { return s.keeping.Serve(s.acceptor.first) })
	serving.Go(func() error { return s.borrowing.Serve(s.acceptor) })
	return serving.Wait()
}

// Shutdown stops accepting, and waits for the requests in flight until the context ends.
func (s *Server) Shutdown(ctx context.Context) error {
	var draining errgroup.Group
	draining.Go(s.acceptor.Close)
	draining.Go(func() error { return s.keeping.ShutdownWithContext(ctx) })
	draining.Go(func() error { return s.borrowing.ShutdownWithContext(ctx) })
	return draining.Wait()
}

// Close drops every connection.
func (s *Server) Close() error {
	s.cutOff()
	return s.acceptor.Close()
}

// handle catches a panic, which fasthttp would let end the process.
func (s *Server) handle(ctx *fasthttp.RequestCtx) {
	if err := panics.Catch(func() error { s.answer(ctx); return nil }); err != nil {
		s.options.Log.Error("a handler panicked", "error", err)
		refuse(ctx, http.StatusInternalServerError)
	}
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
