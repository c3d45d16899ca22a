package reputation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terse/app/destination"
)

const maxWebRiskReply = 64 << 10

var webRiskThreats = map[string]string{
	"MALWARE":            "malware",
	"SOCIAL_ENGINEERING": "phishing",
	"UNWANTED_SOFTWARE":  "unwanted software",
}

// WebRisk asks Google's Web Risk Lookup API.
type WebRisk struct {
	baseURL string
	key     string
	client  http.Client
}

// NewWebRisk takes the service's scheme and host.
func NewWebRisk(baseURL, key string, client *http.Client) *WebRisk {
	source := &WebRisk{baseURL: baseURL, key: key, client: *client}
	// Following a redirect would hand the key's header to another host.
	source.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return source
}

// Name says whose verdicts these are.
func (*WebRisk) Name() string { return "Google Web Risk" }

// Check makes one attempt. An error that another attempt would only repeat is a backoff.Permanent.
// No error holds the key or the destination, so all are fit to log.
func (w *WebRisk) Check(ctx context.Context, target destination.URL) (Verdict, error) {
	query := url.Values{"uri": {target.Location}, "threatTypes": {"MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE"}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.baseURL+"/v1/uris:search?"+query.Encode(), http.NoBody)
	if err != nil {
		return Verdict{}, backoff.Permanent(withoutURL(err))
	}
	request.Header.Set("X-Goog-Api-Key", w.key)
	response, err := w.client.Do(request)
	if err != nil {
		return Verdict{}, withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxWebRiskReply))
	if err != nil {
		return Verdict{}, fmt.Errorf("reading Web Risk's reply: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return Verdict{}, w.refusal(response.StatusCode, body)
	}
	return readWebRiskVerdict(body)
}

// withoutURL drops the request's URL, which net/http quotes and which holds the destination.
func withoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	return fmt.Errorf("asking Web Risk: %w", err)
}

// refusal keeps Google's codes and leaves out its message, which may quote the request.
func (w *WebRisk) refusal(status int, body []byte) error {
	var reply struct {
		Error struct {
			Status  string
			Details []struct{ Reason string }
		}
	}
	_ = json.Unmarshal(body, &reply) // A proxy's error page has no codes; the status still tells.
	reason := cmp.Or(reply.Error.Status, http.StatusText(status))
	for _, detail := range reply.Error.Details {
		reason = cmp.Or(detail.Reason, reason)
	}
	err := fmt.Errorf("asking Web Risk: status %d, %.80s", status, strings.ReplaceAll(reason, w.key, "[key]"))
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return err
	}
	return backoff.Permanent(err)
}

// readWebRiskVerdict takes only an empty object for clean: whatever else answers 200, such as a
// proxy's own page, has checked nothing.
func readWebRiskVerdict(body []byte) (Verdict, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) == nil && fields != nil && len(fields) == 0 {
		return Verdict{}, nil
	}
	var threat struct {
		ThreatTypes []string
		ExpireTime  time.Time
	}
	if json.Unmarshal(fields["threat"], &threat) != nil || len(threat.ThreatTypes) == 0 {
		return Verdict{}, errors.New("asking Web Risk: the reply is not a verdict")
	}
	return Verdict{
		Listed:    true,
		Threat:    cmp.Or(webRiskThreats[threat.ThreatTypes[0]], "harmful content"),
		ExpiresAt: threat.ExpireTime.UTC(),
	}, nil
}
