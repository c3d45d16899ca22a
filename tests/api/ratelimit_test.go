package api

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestCreatesAreLimitedByUser(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--trusted-proxies=127.0.0.0/8")
	app.Clock.Freeze(time.Now())
	user, premium := app.User("pat@example.com"), app.Premium("premium@example.com")
	repeat := harness.Fields{"long_url": support.SomePage}

	// Neither a new address nor another route gives a new allowance.
	link := user.Shorten(support.SomePage)
	for i := range 19 {
		path := []string{"/v1/urls", "/short", "/url-shortener"}[i%3]
		user.WithHeader("X-Forwarded-For", fmt.Sprintf("203.0.113.%d", i)).Do(http.MethodPost, path, repeat).Expect(http.StatusOK)
	}
	refused := user.Create(harness.Fields{"long_url": support.NumberedPage(1)})
	refused.ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	first := support.RequireRetryAfter(t, refused)

	last := first
	rises := map[int]bool{}
	for range 40 {
		wait := support.RequireRetryAfter(t, user.Create(repeat))
		rises[wait-last], last = true, wait
	}
	require.Greater(t, last, first+10, "the wait grows for a caller who keeps trying")
	require.Greater(t, len(rises), 2, "the wait has jitter")

	require.Equal(t, 1, user.Me().URLCount)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	support.ShortenMany(premium, 21)

	app.Clock.Advance(time.Duration(last) * time.Second)
	user.Shorten(support.NumberedPage(1))
}

// incomingRequest is a request as it reaches Terse. It is handed to the handler, so no such address is dialled.
type incomingRequest struct{ peer, forwardedFor string }

func (r incomingRequest) status(app *harness.App, request *http.Request) int {
	request.RemoteAddr = r.peer
	request.Header.Set("User-Agent", harness.BrowserAgent)
	for line := range strings.Lines(r.forwardedFor) {
		request.Header.Add("X-Forwarded-For", strings.TrimSpace(line))
	}
	recorder := httptest.NewRecorder()
	app.Server.Handler().ServeHTTP(recorder, request)
	return recorder.Code
}

func (r incomingRequest) create(app *harness.App, user *harness.User) int {
	request := httptest.NewRequest(http.MethodPost, app.URL+"/v1/urls", strings.NewReader(`{"long_url":"`+support.SomePage+`"}`))
	request.Header.Set("Authorization", "Bearer "+user.Key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Real-IP", "198.51.100.77")
	return r.status(app, request)
}

func TestCreatesAreLimitedByTheCallersRealAddress(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--trusted-proxies=10.0.0.0/8")
	app.Clock.Freeze(time.Now())
	for i, caller := range []incomingRequest{{"10.0.0.2:4000", "203.0.113.9, 10.0.0.5"}, {"[2001:db8:1:1::7]:4000", ""}} {
		for half := range 2 {
			user := app.Premium(fmt.Sprintf("user%d%d@example.com", i, half))
			for range 100 {
				require.Less(t, caller.create(app, user), 300)
			}
		}
	}

	fresh := app.Premium("fresh@example.com")
	for caller, limited := range map[incomingRequest]bool{
		{"10.0.0.2:4000", "203.0.113.9, 10.0.0.5"}:     true,
		{"10.9.9.9:4001", "203.0.113.9"}:               true,
		{"10.0.0.2:4000", "198.51.100.1, 203.0.113.9"}: true,
		{"10.0.0.2:4000", "198.51.100.1\n203.0.113.9"}: true,
		{"10.0.0.2:4000", "nonsense, 203.0.113.9"}:     true,
		{"[::ffff:10.0.0.2]:4000", "203.0.113.9"}:      true,
		{"203.0.113.9:4000", ""}:                       true,
		{"[::ffff:203.0.113.9]:4000", ""}:              true,
		{"203.0.113.9:4000", "198.51.100.1"}:           true,
		{"[2001:db8:1:1:ffff::1]:4000", ""}:            true,
		{"10.0.0.2:4000", "2001:db8:1:1::8"}:           true,

		{"10.0.0.2:4000", ""}:                          false,
		{"10.0.0.2:4000", "nonsense"}:                  false,
		{"10.0.0.2:4000", "203.0.113.10, 10.0.0.5"}:    false,
		{"10.0.0.2:4000", "203.0.113.9, 198.51.100.1"}: false,
		{"198.51.100.1:4000", "203.0.113.9, 10.0.0.5"}: false,
		{"192.168.0.1:4000", "203.0.113.9"}:            false,
		{"127.0.0.1:4000", "203.0.113.9"}:              false,
		{"[2001:db8:1:2::7]:4000", ""}:                 false,
	} {
		if status := caller.create(app, fresh); limited {
			require.Equal(t, http.StatusTooManyRequests, status, caller)
		} else {
			require.Less(t, status, 300, caller)
		}
	}
}

func TestForwardedHeaderFromAnUntrustedPeerIsReportedOnce(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link := app.User("pat@example.com").Shorten(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	require.NotContains(t, app.Log.String(), "TERSE_TRUSTED_PROXIES")

	for range 3 {
		app.WithHeader("X-Forwarded-For", "203.0.113.9").Visit(link.Code).ExpectRedirect(support.SomePage)
	}
	require.Equal(t, 1, strings.Count(app.Log.String(), "TERSE_TRUSTED_PROXIES"))
}
