package support

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// StartLimited stops the clock, and lets a test name its address in X-Forwarded-For.
func StartLimited(t *testing.T, flags ...string) *harness.App {
	t.Helper()
	app := harness.Start(t, append([]string{"--trusted-proxies=127.0.0.0/8"}, flags...)...)
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	return app
}

// CallerAt is a client that a trusted proxy says is at this address.
func CallerAt(app *harness.App, address string) *harness.Client {
	return app.WithHeader("X-Forwarded-For", address)
}

// RequireRetryAfter requires a 429, and returns the seconds that it asks the caller to wait.
func RequireRetryAfter(t *testing.T, response *harness.Response) int {
	t.Helper()
	seconds, err := strconv.Atoi(response.Expect(http.StatusTooManyRequests).Header.Get("Retry-After"))
	require.NoError(t, err)
	require.Positive(t, seconds)
	return seconds
}
