package reputation

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/net/dns/dnsmessage"

	"terse/app/destination"
)

// dnsFilterBulkRate is our own choice: Cloudflare publishes no limit.
const dnsFilterBulkRate = 20

type dnsFilter struct{ endpoint }

// NewDNSFilter asks Cloudflare's malware-filtering resolver at a scheme and host.
func NewDNSFilter(baseURL string) *Service {
	return newService(dnsFilter{newEndpoint(baseURL, http.Header{"Accept": {"application/dns-json"}})}, dnsFilterBulkRate)
}

func (dnsFilter) Name() string { return SourceDNSFilter }

func (d dnsFilter) Check(ctx context.Context, target destination.URL) (Verdict, error) {
	if _, err := netip.ParseAddr(strings.Trim(target.Host, "[]")); err == nil || target.Private() {
		return Verdict{}, backoff.Permanent(errOutOfScope)
	}
	status, body, err := d.call(ctx, http.MethodGet, "/dns-query?"+url.Values{"name": {target.Host}, "type": {"A"}}.Encode(), "")
	switch {
	case err != nil:
		return Verdict{}, err
	case status == http.StatusBadRequest:
		return Verdict{}, backoff.Permanent(errThisDestination)
	case status != http.StatusOK:
		return Verdict{}, statusError(status, http.StatusText(status))
	}
	return readDNSVerdict(body)
}

// readDNSVerdict takes a name that does not exist for clean, since the filter answers for those it blocks.
func readDNSVerdict(body []byte) (Verdict, error) {
	var reply struct {
		Status *dnsmessage.RCode
		Answer []struct {
			Type dnsmessage.Type
			Data string
		}
	}
	if json.Unmarshal(body, &reply) != nil || reply.Status == nil {
		return Verdict{}, errNotAVerdict
	}
	if *reply.Status != dnsmessage.RCodeSuccess && *reply.Status != dnsmessage.RCodeNameError {
		return Verdict{}, errThisDestination
	}
	for _, record := range reply.Answer {
		if record.Type == dnsmessage.TypeA && record.Data == "0.0.0.0" {
			return Verdict{Listed: true, Threat: "harmful content"}, nil
		}
	}
	return Verdict{}, nil
}
