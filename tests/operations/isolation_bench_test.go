package operations

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/links"
	"terse/tests/harness"
	"terse/tests/support"
)

// BenchmarkCreateBesideAnotherTenantsSorts is read as the ratio of its two lines.
func BenchmarkCreateBesideAnotherTenantsSorts(b *testing.B) {
	app := harness.Start(b, "--no-rate-limits")
	noisy, quiet := app.Premium("pat@example.com"), app.Premium("sam@example.com")
	for first := 0; first < 10_000; first += links.MaxBatch {
		inputs := make([]links.Input, links.MaxBatch)
		for i := range inputs {
			inputs[i].LongURL = support.NumberedPage(first + i)
		}
		_, err := app.Server.Links.CreateMany(b.Context(), noisy.Actor, inputs)
		require.NoError(b, err)
	}
	made := 0
	for _, connections := range []int{0, 32} {
		b.Run(fmt.Sprint(connections, " sorting"), func(b *testing.B) {
			var load sync.WaitGroup
			var done atomic.Bool
			defer load.Wait()
			defer done.Store(true)
			for range connections {
				load.Go(func() {
					for !done.Load() {
						_, _ = noisy.Try(http.MethodGet, "/v1/urls?sort=clicks", nil)
					}
				})
			}
			for b.Loop() {
				made++
				quiet.Shorten(support.NumberedPage(made))
			}
		})
	}
}
