package api

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestRateLimitHeadersListEachAllowance(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	user := app.User("pat@example.com")
	link := user.Shorten(support.SomePage)
	app.Clock.Advance(11 * time.Second)
	header := user.Create(harness.Fields{"long_url": support.SomePage}).Header
	require.Equal(t, `"address-creates";q=200;w=30, "creates";q=20;w=30, "requests";q=6000;w=60`, header.Get("RateLimit-Policy"))
	require.Equal(t, `"address-creates";r=198;t=20, "creates";r=18;t=20, "requests";r=5998;t=50`, header.Get("RateLimit"))
	require.Equal(t, `"requests";r=5997;t=50`, app.Get("/").Header.Get("RateLimit"))
	require.Empty(t, app.Visit(link.Code).ExpectRedirect(support.SomePage).Header.Get("RateLimit"))

	require.Empty(t, app.Another("--no-rate-limits").Get("/").Header.Get("RateLimit"))
}

func TestRateLimitOfCreatesCoversANewDestination(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	user := app.User("pat@example.com")
	link := user.Shorten(support.SomePage)
	for i := range 19 {
		user.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(i)}).Expect(http.StatusOK)
	}
	refused := user.Edit(link.Code, harness.Fields{"long_url": support.SomePage})
	support.RequireRetryAfter(t, refused)
	require.Contains(t, refused.Header.Get("RateLimit"), `"creates";r=0;`)
	user.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(18), "title": "Free"}).Expect(http.StatusOK)

	form := app.SignIn(user).Submit(fmt.Sprint("/app/links/", link.ID), url.Values{"long_url": {"https://example.com/typed"}})
	support.RequireRetryAfter(t, form)
	require.Contains(t, form.Body, "https://example.com/typed")
}

func TestRateLimitOfVisitsIsSharedAndChargesForGuesses(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	link, guesser := app.User("pat@example.com").Shorten(support.SomePage), support.CallerAt(app, "2001:db8::1")
	for range 49 {
		guesser.Visit("unknown").Expect(http.StatusNotFound)
		guesser.Get("/url-extractor?short_url=unknown").Expect(http.StatusNotFound)
	}
	for range 20 {
		guesser.Visit(link.Code).ExpectRedirect(support.SomePage)
	}
	require.LessOrEqual(t, support.RequireRetryAfter(t, support.CallerAt(app, "2001:db8::2").Visit(link.Code)), 4)
	guesser.Get("/url-extractor?short_url="+link.Code).ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	support.CallerAt(app, "2001:db8:0:1::1").Visit(link.Code).ExpectRedirect(support.SomePage)

	last, fell := 0, false
	for range 100 {
		wait := support.RequireRetryAfter(t, guesser.Visit(link.Code))
		last, fell = wait, fell || wait < last
	}
	require.Greater(t, last, 10, "the wait grows")
	require.True(t, fell, "the wait has jitter")

	app.Clock.Advance(10 * time.Millisecond)
	for range 5 {
		guesser.Visit(link.Code).ExpectRedirect(support.SomePage)
	}
	support.RequireRetryAfter(t, guesser.Visit(link.Code))
}

func TestRateLimitOfSigningIn(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	guesser := support.CallerAt(app, "203.0.113.9")
	for range 30 {
		require.NotEqual(t, http.StatusTooManyRequests, guesser.Get(auth.LoginLinkPath+"guess").Status)
	}
	wait := support.RequireRetryAfter(t, guesser.Get(auth.LoginLinkPath+"guess"))
	support.RequireRetryAfter(t, guesser.Get("/auth/google/callback"))
	guesser.Get("/login").Expect(http.StatusOK)
	app.SignIn(app.User("pat@example.com"))
	app.Clock.Advance(time.Duration(wait) * time.Second)
	require.NotEqual(t, http.StatusTooManyRequests, guesser.Get(auth.LoginLinkPath+"guess").Status)
}

func TestRateLimitOfEverythingElseSparesVisitsAndProbes(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	user, busy := app.User("pat@example.com"), support.CallerAt(app, "203.0.113.9")
	link := user.Shorten(support.SomePage)
	for range 5999 {
		require.NoError(t, app.Server.Limits.Request(t.Context(), netip.MustParseAddr("203.0.113.9")))
	}
	busy.Get("/").Expect(http.StatusOK)
	support.RequireRetryAfter(t, busy.Get("/"))
	user.On(busy).Get("/v1/me").ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	busy.Visit(link.Code).ExpectRedirect(support.SomePage)
	busy.Get("/readyz").Expect(http.StatusOK)
	user.Me()
}
