package visits

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/config"
	"terse/app/redirect"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestTheEdgeLifetimeNeverOutlastsTheLink(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--edge-lifetime=5m")
	app.Clock.Freeze(time.Now().Truncate(time.Second))
	link := support.ShortenUntil(user, app.Clock.Now().Add(6*time.Minute))
	for _, step := range []struct {
		wait time.Duration
		want string
	}{{0, "max-age=300"}, {5*time.Minute + 500*time.Millisecond, "max-age=59"}, {59 * time.Second, ""}} {
		app.Clock.Advance(step.wait)
		header := app.Visit(link.Code).ExpectRedirect(support.SomePage).Header
		require.Equal(t, step.want, header.Get("CDN-Cache-Control"))
		require.Equal(t, "no-store", header.Get("Cache-Control"))
	}
	for _, fields := range append(alternatesTo(fallbackPage), harness.Fields{"max_clicks": 5}) {
		require.Empty(t, app.Visit(support.Controlled(user, fields).Code).Expect(http.StatusFound).Header.Get("CDN-Cache-Control"), fields)
	}
	locked := support.Controlled(user, harness.Fields{"password": "sesame"})
	require.Empty(t, support.TryPassword(app.Client, locked.Code, "sesame").ExpectRedirect(support.SomePage).Header.Get("CDN-Cache-Control"))
	missing := app.Visit("nothing").Expect(http.StatusNotFound).Header
	require.Equal(t, []string{"", "no-store"}, []string{missing.Get("CDN-Cache-Control"), missing.Get("Cache-Control")})

	require.Empty(t, app.Another("--edge-lifetime=0s").Visit(user.Shorten(support.NumberedPage(1)).Code).Header.Get("CDN-Cache-Control"))
}

func TestChangesArePurgedFromTheEdgeEvenAfterARefusal(t *testing.T) {
	t.Parallel()
	cloudflare := fakes.NewCloudflare(t)
	app, user := support.StartPremium(t, "--edge-lifetime=5m",
		"--cloudflare-url="+cloudflare.URL, "--cloudflare-zone="+fakes.CloudflareZone, "--cloudflare-token="+fakes.CloudflareToken)
	cloudflare.UseClock(app.Clock.Now)
	// The owner's tag is left out, since their move to premium is a change too.
	tagsOf := func(name string) []string {
		tags := strings.Split(app.Visit(name).Expect(http.StatusFound).Header.Get("Cache-Tag"), ",")
		return []string{tags[0], tags[2], tags[3]}
	}
	await := func(done func() bool) {
		harness.Eventually(t, true, func() bool {
			app.Clock.Advance(time.Second)
			return done()
		})
	}
	for _, alias := range []string{"Café", "deleted", "blocked"} {
		user.Alias(alias, "https://example.com/"+alias)
	}
	edited, deleted, blocked := tagsOf("CAF%C3%89?from=mail"), tagsOf("deleted"), tagsOf("blocked")
	elsewhere := tagsOf(user.Shorten("https://example.org/").Code)

	user.Edit("Café", harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK)
	await(func() bool { return cloudflare.Purged(edited) })
	require.False(t, cloudflare.Purged(deleted))

	cloudflare.Throttle(true)
	user.Delete("deleted").Expect(http.StatusNoContent)
	await(func() bool { return cloudflare.Refusals() > 0 })
	cloudflare.Throttle(false)
	await(func() bool { return cloudflare.Purged(deleted) })
	require.False(t, cloudflare.Purged(blocked))

	app.MustRun("block", "add", "example.com/blocked")
	await(func() bool { return cloudflare.Purged(blocked) })
	require.False(t, cloudflare.Purged(elsewhere))
	require.NotContains(t, app.Log.String(), fakes.CloudflareToken)
}

func TestNoNodePurgesBeforeTheTimeThatCloudflareAsksFor(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--edge-lifetime=5m")
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	cloudflare := fakes.NewCloudflare(t)
	cloudflare.UseClock(app.Clock.Now)
	purgeOnANewNodeAfter := func(wait time.Duration) error {
		app.Clock.Advance(wait)
		settings := config.Config{CloudflareURL: cloudflare.URL, CloudflareZone: fakes.CloudflareZone, CloudflareToken: fakes.CloudflareToken}
		return redirect.NewCDNPurger(app.Server.DB, &settings).Purge(t.Context())
	}
	link := user.Shorten(support.SomePage)
	tags := strings.Split(app.Visit(link.Code).Header.Get("Cache-Tag"), ",")
	user.Delete(link.Code).Expect(http.StatusNoContent)

	cloudflare.Throttle(true)
	require.ErrorContains(t, purgeOnANewNodeAfter(2*time.Second), "429")
	require.NoError(t, purgeOnANewNodeAfter(11*time.Second))
	require.Equal(t, 1, cloudflare.Refusals())
	require.False(t, cloudflare.Purged(tags))

	cloudflare.Throttle(false)
	require.NoError(t, purgeOnANewNodeAfter(time.Second))
	require.True(t, cloudflare.Purged(tags))
}
