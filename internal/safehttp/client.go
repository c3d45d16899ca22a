// Package safehttp is the one HTTP client for addresses that users choose. It judges the address
// that it is about to dial, not the name, so neither DNS nor a redirect can lead it into a private network.
package safehttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const (
	maxRedirects   = 5
	maxHeaderBytes = 64 << 10
)

// Options are a client's limits.
type Options struct {
	// AllowPrivate turns the guard off.
	AllowPrivate bool
	// Timeout covers the whole exchange, with its redirects and its body.
	Timeout time.Duration
	// MaxBytes is how much of a body is read, after decompression.
	MaxBytes int64
	Resolver *net.Resolver
	// UserAgent is "Terse" unless it is set.
	UserAgent string
	// NoRedirects is for requests with a secret in a header, which net/http would send on to any host.
	NoRedirects bool
}

// Client makes guarded requests.
type Client struct {
	http      http.Client
	maxBytes  int64
	userAgent string
}

type guard func(network, address string, conn syscall.RawConn) error

var publicOnly guard = ssrf.New(ssrf.WithAnyPort()).Safe

// New returns a client.
func New(options Options) *Client {
	if options.AllowPrivate {
		return guardedBy(nil, options)
	}
	return guardedBy(publicOnly, options)
}

func guardedBy(check guard, options Options) *Client {
	dialer := &net.Dialer{Control: check, Resolver: options.Resolver, Timeout: options.Timeout}
	// The transport has no proxy, which would dial in the guard's stead.
	transport := &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: options.Timeout, MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConns: 100, IdleConnTimeout: 30 * time.Second,
	}
	return &Client{
		maxBytes: options.MaxBytes, userAgent: cmp.Or(options.UserAgent, "Terse"),
		http: http.Client{Transport: transport, Timeout: options.Timeout, CheckRedirect: options.follow},
	}
}

// follow lets only a GET go on: a body is meant for the address that it was sent to.
func (o Options) follow(_ *http.Request, earlier []*http.Request) error {
	if o.NoRedirects || earlier[0].Method != http.MethodGet || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Do sends a request. A redirect that is not followed is returned as the answer.
func (c *Client) Do(request *http.Request) (Response, error) {
	request.Header.Set("User-Agent", c.userAgent)
	response, err := c.http.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, c.maxBytes))
	return Response{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Explain words an error of Do for the user. The error's own text can name this network's addresses.
func Explain(err error) string {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		network     net.Error
	)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return "The host has a private address"
	case errors.As(err, &lookup):
		return "The host was not found"
	case errors.As(err, &certificate):
		return "The TLS certificate is not valid"
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &network) && network.Timeout():
		return "No answer in time"
	default:
		return "The connection failed"
	}
}
