package reputation

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"terse/app/destination"
)

// urlhausBulkRate is our own reading of fair use: URLhaus publishes no number.
const urlhausBulkRate = 5

type urlhaus struct{ endpoint }

// NewURLhaus asks abuse.ch's URLhaus at a scheme and host. It asks about URLs and never hosts,
// because shared hosts, such as those of code, have entries too.
func NewURLhaus(baseURL, key string) *Service {
	header := http.Header{"Auth-Key": {key}, "Content-Type": {"application/x-www-form-urlencoded"}}
	return newService(urlhaus{newEndpoint(baseURL, header)}, urlhausBulkRate)
}

func (urlhaus) Name() string { return SourceURLhaus }

func (u urlhaus) Check(ctx context.Context, target destination.URL) (Verdict, error) {
	status, body, err := u.call(ctx, http.MethodPost, "/v1/url/", url.Values{"url": {asRequested(target)}}.Encode())
	if err != nil {
		return Verdict{}, err
	}
	var reply struct {
		QueryStatus string `json:"query_status"`
	}
	_ = json.Unmarshal(body, &reply) // Whatever is not JSON has no query_status, and so is no verdict.
	switch {
	case reply.QueryStatus == "unknown_auth_key":
		return Verdict{}, statusError(status, reply.QueryStatus)
	case reply.QueryStatus == "invalid_url":
		return Verdict{}, backoff.Permanent(errThisDestination)
	case status != http.StatusOK:
		return Verdict{}, statusError(status, http.StatusText(status))
	case reply.QueryStatus == "ok":
		return Verdict{Listed: true, Threat: "malware"}, nil
	case reply.QueryStatus == "no_results":
		return Verdict{}, nil
	}
	return Verdict{}, errNotAVerdict
}

// asRequested is the URL that a browser would fetch, so that a fragment or another spelling of the
// host does not hide a listed one.
func asRequested(target destination.URL) string {
	scheme, _, _ := strings.Cut(target.Location, ":")
	return strings.ToLower(scheme) + "://" + strings.TrimSuffix(target.Host+":"+target.Port, ":") + target.Path
}
