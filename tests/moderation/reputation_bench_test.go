package moderation

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func BenchmarkCreateWithThreeServices(b *testing.B) {
	google, urlhaus, filter := fakes.NewWebRisk(b), fakes.NewURLhaus(b), fakes.NewDNSFilter(b)
	late := func(body string) fakes.Trouble {
		return func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(100 * time.Millisecond)
			fakes.Garbage(body)(w, r)
		}
	}
	const mostCreates = 10_000
	google.Fail(mostCreates, late("{}"))
	urlhaus.Fail(mostCreates, late(`{"query_status":"no_results"}`))
	filter.Fail(mostCreates, late(`{"Status":0}`))
	pat := harness.Start(b, slices.Concat(google.Flags(), urlhaus.Flags(), filter.Flags(), []string{"--no-rate-limits"})...).
		Premium("pat@example.com")

	const clients = 10
	var took []time.Duration
	for b.Loop() {
		took = append(took, harness.AtOnce(clients, func(client int) time.Duration {
			began := time.Now()
			pat.Shorten(support.NumberedPage(len(took) + client))
			return time.Since(began)
		})...)
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)/2].Milliseconds()), "ms-p50")
	b.ReportMetric(float64(took[len(took)*99/100].Milliseconds()), "ms-p99")
}
