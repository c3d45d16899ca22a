package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BrowserAgent is sent unless a test says otherwise, because Go's own user agent counts as a bot.
const BrowserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"

// Fields is a JSON object to send.
type Fields = map[string]any

// Client sends requests to one server and never follows a redirect. A target is a path or a whole URL.
type Client struct {
	// URL is the server's scheme and host.
	URL string

	t         testing.TB
	transport *http.Transport
	header    http.Header
	jar       http.CookieJar
}

func newClient(t testing.TB, url string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 200, ResponseHeaderTimeout: 2 * patience}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{URL: url, t: t, transport: transport, header: http.Header{"User-Agent": {BrowserAgent}}}
}

// WithHeader returns a client that also sends this header, and shares any cookies.
func (c *Client) WithHeader(name, value string) *Client {
	changed := *c
	changed.header = c.header.Clone()
	changed.header.Set(name, value)
	return &changed
}

// Visit opens a short link. The code is sent as it stands, so it may carry escapes or a query.
func (c *Client) Visit(code string) *Response {
	c.t.Helper()
	return c.Get("/" + code)
}

// Get sends a GET.
func (c *Client) Get(target string) *Response {
	c.t.Helper()
	return c.Do(http.MethodGet, target, nil)
}

// Do sends a request. A string is sent as it stands, and any other body but nil as JSON.
func (c *Client) Do(method, target string, body any) *Response {
	c.t.Helper()
	response, err := c.Try(method, target, body)
	require.NoError(c.t, err)
	return response
}

// Try is Do for a server that may be gone.
func (c *Client) Try(method, target string, body any) (*Response, error) {
	request, err := c.request(method, target, body)
	if err != nil {
		return nil, err
	}
	// http.Client would refuse a Location that browsers accept and net/url does not.
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if c.jar != nil {
		c.jar.SetCookies(request.URL, reply.Cookies())
	}
	text, err := io.ReadAll(reply.Body)
	return &Response{
		Status: reply.StatusCode, Header: reply.Header, Location: reply.Header.Get("Location"), Body: string(text),
		t: c.t, request: request,
	}, err
}

func (c *Client) request(method, target string, body any) (*http.Request, error) {
	if strings.HasPrefix(target, "/") {
		target = c.URL + target
	}
	var content io.Reader
	if text, ok := body.(string); ok {
		content = strings.NewReader(text)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, target, content)
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	if host := c.header.Get("Host"); host != "" {
		request.Host = host
	}
	if body != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.jar != nil {
		for _, cookie := range c.jar.Cookies(request.URL) {
			request.AddCookie(cookie)
		}
	}
	return request, nil
}

func (c *Client) awaitReady(ended <-chan struct{}) {
	c.t.Helper()
	Eventually(c.t, true, func() bool {
		select {
		case <-ended:
			c.t.Fatal("the server stopped before it was ready")
		default:
		}
		response, err := c.Try(http.MethodGet, "/readyz", nil)
		return err == nil && response.Status == http.StatusOK
	})
}
