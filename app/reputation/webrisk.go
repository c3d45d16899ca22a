package reputation

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terse/app/destination"
)

// webRiskBulkRate is half of Google's 6,000 calls a minute, which leaves the rest to people.
const webRiskBulkRate = 50

var webRiskThreats = map[string]string{
	"MALWARE":            "malware",
	"SOCIAL_ENGINEERING": "phishing",
	"UNWANTED_SOFTWARE":  "unwanted software",
}

type webRisk struct {
	endpoint
	key string
}

// NewWebRisk asks Google's Web Risk Lookup API at a scheme and host.
func NewWebRisk(baseURL, key string) *Service {
	return newService(webRisk{newEndpoint(baseURL, http.Header{"X-Goog-Api-Key": {key}}), key}, webRiskBulkRate)
}

func (webRisk) Name() string { return SourceWebRisk }

func (w webRisk) Check(ctx context.Context, target destination.URL) (Verdict, error) {
	query := url.Values{"uri": {target.Location}, "threatTypes": {"MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE"}}
	status, body, err := w.call(ctx, http.MethodGet, "/v1/uris:search?"+query.Encode(), "")
	if err != nil {
		return Verdict{}, err
	}
	if status != http.StatusOK {
		return Verdict{}, w.refusal(status, body)
	}
	return readWebRiskVerdict(body)
}

// refusal keeps Google's codes and leaves out its message, which may quote the request.
func (w webRisk) refusal(status int, body []byte) error {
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
	if reason == "INVALID_ARGUMENT" || status == http.StatusRequestURITooLong || status == http.StatusRequestEntityTooLarge {
		return backoff.Permanent(errThisDestination)
	}
	return statusError(status, strings.ReplaceAll(reason, w.key, "[key]"))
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
		return Verdict{}, errNotAVerdict
	}
	return Verdict{
		Listed:    true,
		Threat:    cmp.Or(webRiskThreats[threat.ThreatTypes[0]], "harmful content"),
		ExpiresAt: threat.ExpireTime.UTC().Truncate(time.Microsecond),
	}, nil
}
