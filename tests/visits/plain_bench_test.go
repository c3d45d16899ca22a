package visits

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// BenchmarkVisit leaves out the sockets, whose noise hides a small change to the handler.
func BenchmarkVisit(b *testing.B) {
	app := harness.Start(b, "--no-rate-limits")
	link := app.Premium("pat@example.com").Alias("plain", support.SomePage)
	request := httptest.NewRequestWithContext(b.Context(), http.MethodGet, link.ShortURL, nil)
	request.Header.Set("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
	answer := httptest.NewRecorder()
	b.ReportAllocs()
	for b.Loop() {
		app.Server.Handler().ServeHTTP(answer, request)
	}
	require.Equal(b, support.SomePage, answer.Header().Get("Location"))
}
