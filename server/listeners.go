package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"terse/app/config"
	"terse/web"
	"terse/web/fast"
	"terse/web/page"
)

// Both kinds of listener have these limits.
const (
	readTimeout    = 15 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
)

// stoppable is a server of either kind.
type stoppable interface {
	Shutdown(context.Context) error
	Close() error
}

// serveHTTP serves every address of the node until the context ends, and then drains them.
func (s *Server) serveHTTP(ctx context.Context, listener net.Listener, site web.Site) (err error) {
	router := site.Router()
	s.handler.Store(new(http.Handler(router)))
	whole := &http.Server{
		Handler: site.ByHost(router), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadTimeout: readTimeout, WriteTimeout: page.WriteTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	servers, failed := []stoppable{whole}, make(chan error, 3)
	defer func() {
		for _, server := range servers {
			err = errors.Join(err, server.Close())
		}
	}()
	serveVisits := func(listener net.Listener) {
		server := s.redirectListener(listener, site)
		servers = append(servers, server)
		go func() { failed <- server.Serve() }()
	}

	if s.Config.TLSListen != "" {
		secure, stopRenewals, err := s.listenTLS(ctx)
		if err != nil {
			return err
		}
		defer stopRenewals()
		go func() { failed <- whole.Serve(secure) }()
	}
	if s.Config.RedirectListen != "" {
		beside, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Config.RedirectListen)
		if err != nil {
			return fmt.Errorf("TERSE_REDIRECT_LISTEN: %w", err)
		}
		s.Log.Info("serving visits", "listen", beside.Addr().String())
		serveVisits(beside)
	}
	if s.Config.Role == config.RoleRedirect {
		serveVisits(listener)
	} else {
		go func() { failed <- whole.Serve(listener) }()
	}

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		s.drain(context.WithoutCancel(ctx), servers)
		return nil
	}
}

func (s *Server) redirectListener(listener net.Listener, site web.Site) *fast.Server {
	options := fast.Options{
		Visits: site.Visits, Pages: site.VisitsOnly(), Proxies: site.Proxies, Log: s.Log,
		Limits: fast.Limits{
			ReadTimeout: readTimeout, WriteTimeout: page.WriteTimeout, IdleTimeout: idleTimeout, HeaderBytes: maxHeaderBytes,
			Connections: s.Config.RedirectConnections,
		},
	}
	if s.Config.MetricsListen != "" {
		options.Metrics = s.Metrics
	}
	return fast.New(listener, options)
}

func (s *Server) drain(ctx context.Context, servers []stoppable) {
	s.stopping.Store(true)
	time.Sleep(s.Config.ShutdownDelay)
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	var draining errgroup.Group
	for _, server := range servers {
		draining.Go(func() error { return server.Shutdown(ctx) })
	}
	if draining.Wait() != nil {
		s.Log.Warn("cutting off the requests that did not finish in time")
	}
}
