package server

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"os"

	"terse/app/domains"
)

// listenTLS opens TERSE_TLS_LISTEN. Call stop when the listener has been closed.
func (s *Server) listenTLS(ctx context.Context) (_ net.Listener, stop func(), err error) {
	cfg, hosts := s.Config, s.Hosts
	options := domains.TLSOptions{
		DB: s.DB, Log: s.Log, Directory: cfg.ACMEDirectory, Email: cfg.ACMEEmail,
		Permit: func(host string) bool { return hosts.Own(host) || hosts.Verified(host) },
	}
	if cfg.ACMERoots != "" {
		roots, err := os.ReadFile(cfg.ACMERoots)
		if err != nil {
			return nil, nil, fmt.Errorf("TERSE_ACME_ROOTS: %w", err)
		}
		if options.Roots = x509.NewCertPool(); !options.Roots.AppendCertsFromPEM(roots) {
			return nil, nil, fmt.Errorf("TERSE_ACME_ROOTS: %s holds no PEM certificate", cfg.ACMERoots)
		}
	}
	listener, stop, err := domains.ListenTLS(ctx, cfg.TLSListen, options)
	if err != nil {
		return nil, nil, fmt.Errorf("TERSE_TLS_LISTEN: %w", err)
	}
	return listener, stop, nil
}
