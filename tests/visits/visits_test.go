package visits

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestRedirectIsNeverCachedAndSetsNoCookie(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)
	for _, visitor := range []*harness.Client{app.Client, app.SignIn(user).Client, app.WithHeader("If-None-Match", "*")} {
		response := visitor.Visit("guide").ExpectRedirect(support.SomePage)
		require.Equal(t, "no-store", response.Header.Get("Cache-Control"))
		require.Empty(t, response.Header.Values("Set-Cookie"))
	}
	user.AwaitClicks("guide", 3)
}

func TestPunctuationFromASentenceIsIgnored(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	endings := []string{"/", ".", ",", ")", "%29", "?utm_source=mail", "/?a=b"}
	for _, link := range []harness.Link{
		user.Alias("guide", support.SomePage), user.Alias("지도", support.SomePage), user.Shorten(support.SomePage),
	} {
		for _, ending := range endings {
			app.Get(link.ShortURL + ending).ExpectRedirect(support.SomePage)
		}
		user.AwaitClicks(link.Code, len(endings))
	}
	user.Delete("guide").Expect(http.StatusNoContent)
	for _, ending := range endings {
		app.Visit("guide" + ending).Expect(http.StatusGone)
	}
}

func TestUnknownAddressGetsAPageThatIsNotCached(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)
	for _, path := range []string{
		"soon", "guid", "guides", "guide-", "guide/more", "%00", "%FF", "%3Cscript%3Ealert", ")", strings.Repeat("a", 3000),
	} {
		response := app.Visit(path).Expect(http.StatusNotFound)
		require.Contains(t, response.Header.Get("Content-Type"), "text/html", path)
		require.Contains(t, response.Header.Get("Cache-Control"), "no-store", path)
		require.NotContains(t, response.Body, "<script>alert")
	}
	user.Alias("soon", support.SomePage)
	app.Visit("soon").ExpectRedirect(support.SomePage)
}

func TestHeadAndBotsAreRedirectedButNotCounted(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)

	for _, path := range []string{"/guide", "/guide/"} {
		head := app.Do(http.MethodHead, path, nil).ExpectRedirect(support.SomePage)
		require.Equal(t, "no-store", head.Header.Get("Cache-Control"))
	}
	app.Do(http.MethodHead, "/unknown", nil).Expect(http.StatusNotFound)
	for _, agent := range []string{
		"", "curl/8.5.0", "Go-http-client/1.1", "facebookexternalhit/1.1", "Slackbot-LinkExpanding 1.0",
		"Mozilla/5.0 (compatible; Googlebot/2.1)", strings.Replace(harness.BrowserAgent, "Chrome", "HeadlessChrome", 1),
	} {
		app.WithHeader("User-Agent", agent).Visit("guide").ExpectRedirect(support.SomePage)
		support.AwaitFolded(app.Client, user)
		require.Zero(t, user.Link("guide").Clicks, agent)
	}
}

func TestOddHeadersCostNoClicks(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)
	oddities := []string{"\xff\xfe", "https://\xff.example.com/", "https://example.org/%00", "https://%00/", "://", strings.Repeat("é", 4000)}
	for _, oddity := range oddities {
		app.WithHeader("Referer", oddity).Visit("guide").ExpectRedirect(support.SomePage)
	}
	app.WithHeader("User-Agent", harness.BrowserAgent+" \xff").Visit("guide").ExpectRedirect(support.SomePage)
	user.AwaitClicks("guide", len(oddities)+1)
}

func TestNextVisitSeesAnEditOrADelete(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)
	const edits = 20
	for i := range edits {
		user.Edit("guide", harness.Fields{"long_url": support.NumberedPage(i)}).Expect(http.StatusOK)
		app.Visit("guide").ExpectRedirect(support.NumberedPage(i))
		app.Visit("GUIDE").ExpectRedirect(support.NumberedPage(i))
	}
	user.AwaitClicks("guide", 2*edits)

	user.Delete("guide").Expect(http.StatusNoContent)
	for _, code := range []string{"guide", "GUIDE"} {
		response := app.Visit(code).Expect(http.StatusGone)
		require.Empty(t, response.Location)
		require.NotContains(t, response.Body, "example.com")
		require.Contains(t, response.Header.Get("Cache-Control"), "no-store")
	}
}

func TestExpiryHoldsToTheSecondInEveryZone(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	year := time.Now().Year() + 4
	expiry := time.Date(year, time.March, 1, 6, 30, 0, 0, time.UTC)

	var codes []string
	for _, zone := range []string{"UTC", "America/Chicago", "Asia/Tokyo"} {
		process := app.With("TZ="+zone, "TERSE_RATE_LIMITS=false").Serve()
		local := user.On(process.Client)
		for _, written := range []string{"%d-03-01T12:00:00+05:30", "%d-03-01T06:30:00Z", "%d-03-01T00:30:00-06:00"} {
			link := local.Create(harness.Fields{"long_url": support.SomePage, "expiration_date": fmt.Sprintf(written, year)}).
				Expect(http.StatusCreated).Link()
			require.Equal(t, &expiry, local.Link(link.Code).ExpiresAt, zone)
			codes = append(codes, link.Code)
		}
		// The binary's clock cannot be moved, so its own reading is tried on either side of now.
		process.Visit(support.ShortenUntil(local, time.Now().Add(time.Minute)).Code).ExpectRedirect(support.SomePage)
		app.Clock.Freeze(time.Now().Add(-time.Minute))
		process.Visit(support.ShortenUntil(user, time.Now().Add(-time.Second)).Code).Expect(http.StatusGone)
	}

	app.Clock.Freeze(expiry.Add(-time.Second))
	for _, code := range codes {
		app.Visit(code).ExpectRedirect(support.SomePage)
		require.Equal(t, "active", user.Link(code).Status)
	}
	app.Clock.Freeze(expiry)
	for _, code := range codes {
		app.Visit(code).Expect(http.StatusGone)
		require.Equal(t, "expired", user.Link(code).Status)
	}
}
