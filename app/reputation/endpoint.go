package reputation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxReplyBytes   = 1 << 20
	idleConnections = 64
)

var errNotAVerdict = errors.New("the reply is not a verdict")

// endpoint is the HTTP side of a service.
type endpoint struct {
	baseURL string
	header  http.Header
	client  *http.Client
}

func newEndpoint(baseURL string, header http.Header) endpoint {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = idleConnections
	// Following a redirect would hand the key's header to another host.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return endpoint{baseURL: baseURL, header: header, client: &http.Client{Transport: transport, CheckRedirect: stay}}
}

func (e endpoint) call(ctx context.Context, method, path, body string) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, e.baseURL+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, backoff.Permanent(withoutURL(err))
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, reply, err
}

// withoutURL drops the request's URL, which net/http quotes and which holds the destination.
func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}

// statusError is permanent unless the status says that another attempt may fare better.
func statusError(status int, reason string) error {
	err := fmt.Errorf("status %d, %.80s", status, reason)
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return err
	}
	return backoff.Permanent(err)
}
