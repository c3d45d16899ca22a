package domains

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net"

	"github.com/caddyserver/certmagic"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"terse/models"
)

// TLSOptions say where certificates come from, and for which hosts.
type TLSOptions struct {
	DB  *models.DB
	Log *slog.Logger
	// Directory is the ACME server's address. Roots is nil if the system's roots vouch for it.
	Directory string
	Roots     *x509.CertPool
	Email     string
	// Permit runs in every handshake.
	Permit func(host string) bool
}

// ListenTLS serves TLS on an address, where it also answers the TLS-ALPN challenge. A certificate is got over ACME at the
// first handshake that needs it. Stop ends the renewals.
func ListenTLS(ctx context.Context, address string, o TLSOptions) (_ net.Listener, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, nil, err
	}
	permit := func(_ context.Context, host string) error {
		if !o.Permit(host) {
			return fmt.Errorf("%.100q is not a verified domain", host)
		}
		return nil
	}
	log := warningsTo(o.Log)
	var magic *certmagic.Config
	ready := make(chan struct{})
	cache := certmagic.NewCache(certmagic.CacheOptions{Logger: log, GetConfigForCert: func(certmagic.Certificate) (*certmagic.Config, error) {
		<-ready
		return magic, nil
	}})
	magic = certmagic.New(cache, certmagic.Config{
		Storage: NewCertificateStorage(o.DB), Logger: log, OnDemand: &certmagic.OnDemandConfig{DecisionFunc: permit},
	})
	// The solver finds this port taken and leaves the challenge to our listener. Otherwise it would open port 443.
	host, _, _ := net.SplitHostPort(address)
	bound, _ := listener.Addr().(*net.TCPAddr)
	magic.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(magic, certmagic.ACMEIssuer{
		CA: o.Directory, TrustedRoots: o.Roots, Email: o.Email, Agreed: true, Logger: log,
		DisableHTTPChallenge: true, ListenHost: host, AltTLSALPNPort: bound.Port,
	})}
	close(ready)

	config := magic.TLSConfig()
	config.NextProtos = append([]string{"h2", "http/1.1"}, config.NextProtos...)
	// certmagic does not ask about a certificate that it has in memory, though its domain may have been removed.
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if err := permit(hello.Context(), hello.ServerName); err != nil {
			return nil, err
		}
		return magic.GetCertificate(hello)
	}
	return tls.NewListener(listener, config), cache.Stop, nil
}

func warningsTo(log *slog.Logger) *zap.Logger {
	encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{MessageKey: "message", ConsoleSeparator: " "})
	return zap.New(zapcore.NewCore(encoder, zapcore.AddSync(slog.NewLogLogger(log.Handler(), slog.LevelWarn).Writer()), zap.WarnLevel))
}
