package analytics

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnalyticsInABrowserFiltersAndUpdatesWithNoReload(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	f := openAnalytics(t)
	signIn, err := f.app.Server.LoginLinks.Issue(t.Context(), access.Operator, f.pat.Actor.UserID)
	require.NoError(t, err)
	browser.Open(signIn)
	browser.Follow("form button")
	browser.Follow(`.nav [href="/app/analytics"]`)
	browser.Evaluate("window.neverReloaded = true")

	browser.Click(`[data-view="referrers:news.example"]`)
	browser.AwaitText(".stat-value", "2")
	browser.Await("location.search", "?referrer=news.example")
	browser.Click(".chip a")
	browser.AwaitText(".stat-value", "4")
	browser.Evaluate("history.back()")
	browser.AwaitText(".stat-value", "2")
	browser.Evaluate("history.forward()")
	browser.AwaitText(".stat-value", "4")

	browser.Click("#figures summary")
	browser.Evaluate(`document.querySelector('[data-view^="links:"][data-view$="/-sale"]').focus()`)
	for range 3 {
		f.app.Visit("-sale")
	}
	browser.AwaitText(".stat-value", "7")
	browser.AwaitCount(".latest li", 6)
	browser.AwaitText("#links li:first-child a:focus .rank-name", strings.TrimPrefix(f.sale.ShortURL, "http://"))
	browser.AwaitCount("#figures details[open]", 1)

	browser.Click("#live")
	f.app.Visit("menu")
	f.pat.AwaitClicks("menu", 4)
	require.Equal(t, "6",
		browser.Evaluate(`new Promise((done) => setTimeout(done, 1500)).then(() => document.querySelectorAll(".latest li").length)`))
	browser.Click("#live")
	browser.AwaitText(".stat-value", "8")
	browser.Await("window.neverReloaded", "true")

	browser.Open(f.app.URL + support.LinkPage(f.menu))
	f.app.Visit("menu")
	browser.AwaitText("#all-time", "5")

	browser.Resize(360)
	browser.Await("document.documentElement.scrollWidth", "360")
}

func TestSharedPageTakesTheReadersZoneWithNoReload(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	f := openAnalytics(t)
	shared := support.ShareURL(f.pat.Do(http.MethodPost, "/v1/urls/menu/share", nil).Expect(http.StatusCreated))
	const zoneShown = `document.querySelector("#analytics:not([aria-busy])").innerText.match(/ · (UTC|Asia)/)[1]`

	browser.Open(shared)
	browser.Await(zoneShown, "Asia")
	browser.Await(`location.search.startsWith("?tz=Asia")`, "true")
	require.Equal(t, shared, browser.Evaluate(`performance.getEntriesByType("navigation")[0].name`))

	// A browser can be newer than the server's list of zones.
	browser.BeforeEachPage(`Intl.DateTimeFormat.prototype.resolvedOptions = () => ({timeZone: "Mars/Olympus"})`)
	browser.Open(shared)
	browser.Await(zoneShown, "UTC")
	require.Equal(t, shared, browser.Evaluate("location.href"))
}

func TestStaticFilesAreCompressedForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	stylesheet := app.Get("/").HTML().Find("link[rel=stylesheet]").AttrOr("href", "")
	packed := app.WithHeader("Accept-Encoding", "gzip").Get(stylesheet).Expect(http.StatusOK)
	require.Equal(t, "gzip", packed.Header.Get("Content-Encoding"))
	unpacking, err := gzip.NewReader(strings.NewReader(packed.Body))
	require.NoError(t, err)
	unpacked, err := io.ReadAll(unpacking)
	require.NoError(t, err)
	require.Equal(t, app.WithHeader("Accept-Encoding", "identity").Get(stylesheet).Body, string(unpacked))
}
