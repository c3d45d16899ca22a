package safehttp

import (
	"compress/gzip"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"code.dny.dev/ssrf"
	"github.com/miekg/dns"
	"github.com/stretchr/testify/require"
)

// loopbackOptions has a resolver that answers 127.0.0.1 for every name.
func loopbackOptions(t *testing.T) Options {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	server := &dns.Server{PacketConn: socket, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		reply.Authoritative = true
		if question := query.Question[0]; question.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{
				&dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)},
			}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	t.Cleanup(func() { _ = socket.Close() })
	return Options{Timeout: 30 * time.Second, MaxBytes: 1000, Resolver: &net.Resolver{
		PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("udp", socket.LocalAddr().String())
		},
	}}
}

func serve(t *testing.T, handler http.HandlerFunc) (*httptest.Server, *atomic.Int64) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server, &requests
}

func send(t *testing.T, client *Client, method, url string) (Response, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	require.NoError(t, err)
	return client.Do(request)
}

func named(server *httptest.Server, host string) string {
	return strings.Replace(server.URL, "127.0.0.1", host, 1)
}

func TestAPrivateAddressIsDialledOnlyIfAllowed(t *testing.T) {
	t.Parallel()
	options := loopbackOptions(t)
	server, requests := serve(t, http.NotFound)
	for _, host := range []string{"127.0.0.1", "[::ffff:127.0.0.1]", "hooks.terse.test"} {
		_, err := send(t, New(options), http.MethodGet, named(server, host))
		require.ErrorIs(t, err, ssrf.ErrProhibitedIP, host)
		require.Equal(t, "The host has a private address", Explain(err))
	}
	require.Zero(t, requests.Load())

	options.AllowPrivate = true
	response, err := send(t, New(options), http.MethodGet, named(server, "hooks.terse.test"))
	require.NoError(t, err)
	require.Equal(t, http.StatusNotFound, response.Status)
}

func TestEveryRedirectIsGuarded(t *testing.T) {
	t.Parallel()
	private, reached := serve(t, http.NotFound)
	public, hops := serve(t, func(w http.ResponseWriter, r *http.Request) {
		next := map[string]string{"/": "/next", "/next": named(private, "inside.terse.test"), "/loop": "/loop"}
		http.Redirect(w, r, next[r.URL.Path], http.StatusTemporaryRedirect)
	})
	// One server stands for a public host, and the real guard judges all else.
	client := guardedBy(func(network, address string, conn syscall.RawConn) error {
		if address == public.Listener.Addr().String() {
			return nil
		}
		return publicOnly(network, address, conn)
	}, loopbackOptions(t))

	_, err := send(t, client, http.MethodGet, public.URL)
	require.ErrorIs(t, err, ssrf.ErrProhibitedIP)
	require.EqualValues(t, 2, hops.Swap(0))
	require.Zero(t, reached.Load())

	for method, want := range map[string]int{http.MethodPost: 1, http.MethodGet: 1 + maxRedirects} {
		response, err := send(t, client, method, public.URL+"/loop")
		require.NoError(t, err)
		require.Equal(t, http.StatusTemporaryRedirect, response.Status)
		require.EqualValues(t, want, hops.Swap(0))
	}
}

func TestSizeAndTimeAreCapped(t *testing.T) {
	t.Parallel()
	options := loopbackOptions(t)
	options.AllowPrivate = true
	large, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(make([]byte, 100_000))
		_ = packer.Close()
	})
	response, err := send(t, New(options), http.MethodGet, large.URL)
	require.NoError(t, err)
	require.Equal(t, make([]byte, options.MaxBytes), response.Body)

	stalled, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	options.Timeout = 50 * time.Millisecond
	_, err = send(t, New(options), http.MethodGet, stalled.URL)
	require.Equal(t, "No answer in time", Explain(err))
}
