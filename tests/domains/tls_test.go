package domains

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

// authority is Pebble, with the name server and the port through which it reaches Terse.
type authority struct {
	*programs.Pebble
	t    *testing.T
	dns  *fakes.DNS
	port string
}

func freePort(t *testing.T) string {
	t.Helper()
	port, err := programs.FreePort()
	require.NoError(t, err)
	return port
}

func startAuthority(t *testing.T) authority {
	t.Helper()
	a := authority{t: t, dns: fakes.StartDNS(t), port: freePort(t)}
	a.Pebble = harness.StartPebble(t, a.dns.Address, a.port)
	return a
}

func (a authority) flags() []string {
	return []string{
		support.SameHost, a.dns.Flag(), "--tls-listen=127.0.0.1:" + a.port, "--acme-directory=" + a.Directory, "--acme-roots=" + a.RootsFile,
	}
}

// get sends a request for any host to a port on loopback, and trusts only Pebble. The body is left unread.
func (a authority) get(port, address string) (secureAnswer, error) {
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: a.Issuer}, ForceAttemptHTTP2: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
		},
	}
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodGet, address, nil)
	if err != nil {
		return secureAnswer{}, err
	}
	request.Close = true
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return secureAnswer{}, err
	}
	defer reply.Body.Close()
	return secureAnswer{reply.StatusCode, reply.Proto, reply.Header.Get("Location"), reply.TLS.PeerCertificates[0].SerialNumber.String()}, nil
}

type secureAnswer struct {
	status                     int
	protocol, location, serial string
}

// await tries again, since on a busy machine the first handshake may end before its certificate is ready.
func (a authority) await(port, address string) (answer secureAnswer) {
	a.t.Helper()
	require.NoError(a.t, programs.Await(func() (err error) {
		answer, err = a.get(port, address)
		return err
	}))
	return answer
}

func TestTLSServesTheOwnHostAndVerifiedDomainsOnly(t *testing.T) {
	t.Parallel()
	ca := startAuthority(t)
	app, user := support.StartPremium(t, support.SameHost, ca.dns.Flag())
	secure := app.Another(ca.flags()...)
	domain := support.AddDomain(user, support.CustomHost)
	for _, host := range []string{support.CustomHost, "unknown.example.org", "127.0.0.1"} {
		_, err := ca.get(ca.port, "https://"+host+"/")
		require.ErrorContains(t, err, "tls:", host)
	}
	require.NotContains(t, ca.Log(), "/order-plz", "no certificate was asked for")
	require.Zero(t, support.CountRows(t, app, "certificate_files"))

	domain.Publish(ca.dns)
	support.AskToVerify(user, domain).Expect(http.StatusOK)
	link := support.AliasOn(user, support.CustomHost, "guide", support.SomePage)
	answer := ca.await(ca.port, link.ShortURL)
	require.Equal(t, secureAnswer{http.StatusFound, "HTTP/2.0", support.SomePage, answer.serial}, answer)
	require.Contains(t, ca.Log(), "/order-plz")
	require.Equal(t, http.StatusNotFound, ca.await(ca.port, "https://"+support.CustomHost+"/login").status)
	require.Equal(t, http.StatusOK, ca.await(ca.port, "https://s.example.com/login").status)

	support.VisitorOf(secure, support.CustomHost).Visit("guide").ExpectRedirect(support.SomePage)
	for _, path := range []string{"/login?next=%2Fapp", "/v1/me"} {
		require.Equal(t, "https://s.example.com"+path, secure.Get(path).Expect(http.StatusTemporaryRedirect).Location)
	}

	user.Do(http.MethodDelete, support.OnCustomHost("guide"), nil).Expect(http.StatusNoContent)
	user.Do(http.MethodDelete, domain.Path(), nil).Expect(http.StatusNoContent)
	require.Zero(t, support.CountRows(t, app, "certificate_files WHERE path LIKE '%"+support.CustomHost+"%'"))
	require.Eventually(t, func() bool {
		_, err := ca.get(ca.port, link.ShortURL)
		return err != nil && strings.Contains(err.Error(), "tls:")
	}, time.Minute, 20*time.Millisecond)
}

// Each test has a host of its own, because certmagic tracks orders by name for the whole process.
func TestTLSNodesShareOneCertificate(t *testing.T) {
	t.Parallel()
	const host = "shared.example.org"
	ca := startAuthority(t)
	first, user := support.StartPremium(t, support.SameHost, ca.dns.Flag())
	support.HoldDomain(t, user, ca.dns, host)
	link := support.AliasOn(user, host, "guide", support.SomePage)

	// One of the TLS nodes is another process, and Pebble's challenge reaches only the other.
	first.Another(ca.flags()...)
	ports := []string{freePort(t), ca.port}
	first.With("TERSE_DNS_SERVER="+ca.dns.Address, "TERSE_TLS_LISTEN=127.0.0.1:"+ports[0],
		"TERSE_ACME_DIRECTORY="+ca.Directory, "TERSE_ACME_ROOTS="+ca.RootsFile).Serve()
	issued := ca.await(ports[0], link.ShortURL)
	require.Equal(t, support.SomePage, issued.location)
	require.Equal(t, issued, ca.await(ports[1], link.ShortURL))
	require.Equal(t, 1, strings.Count(ca.Log(), "Issued certificate"))
	require.Zero(t, support.CountRows(t, first, "certificate_locks"))
}

func TestTLSSettingsAreCheckedAtStart(t *testing.T) {
	t.Parallel()
	install := harness.Install(t).With("TERSE_LISTEN=127.0.0.1:0", "TERSE_BASE_URL=https://s.example.com",
		"TERSE_TLS_LISTEN=127.0.0.1:0", "TERSE_ACME_DIRECTORY=https://127.0.0.1:"+freePort(t))
	for setting, cause := range map[string]string{
		"TERSE_TLS_LISTEN=443":                "must give a port",
		"TERSE_BASE_URL=http://s.example.com": "begins with https://",
		"TERSE_ACME_ROOTS=missing.pem":        "TERSE_ACME_ROOTS",
		"TERSE_DNS_SERVER=localhost":          "an IP address and a port",
	} {
		result := install.With(setting).Run()
		require.NotZero(t, result.Code, setting)
		require.Contains(t, result.Stderr, cause)
	}
}
