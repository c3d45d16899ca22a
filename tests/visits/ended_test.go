package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestThePreviewOfALinkOnItsFallbackShowsTheFallback(t *testing.T) {
	t.Parallel()
	app, pat := startFree(t)
	end := app.Clock.Now().Add(time.Hour)
	ended := controlled(pat, harness.Fields{"expiration_date": end, "fallback_url": fallbackPage})
	locked := controlled(pat, harness.Fields{"expiration_date": end, "fallback_url": fallbackPage, "password": "sesame"})
	spent := controlled(pat, harness.Fields{"max_clicks": 1, "fallback_url": fallbackPage})
	app.Visit(spent.Code).ExpectRedirect(somePage)
	app.Clock.Advance(time.Hour)

	for _, link := range []harness.Link{ended, locked, spent} {
		preview := app.Visit(link.Code + "+").Expect(http.StatusOK)
		require.Equal(t, []string{fallbackPage}, shown(preview.HTML(), "#destination"))
		require.Contains(t, preview.Body, "has ended")
		require.NotContains(t, preview.Body, somePage)
		app.Visit(link.Code).ExpectRedirect(fallbackPage)
	}
}

func TestALinkThatHasNotStartedSaysSo(t *testing.T) {
	t.Parallel()
	app, pat, dns := startWithDNS(t)
	domain := holdDomain(t, pat, dns, customHost)
	for host, visitor := range map[string]*harness.Client{"": app.Client, customHost: visitorOf(app, customHost)} {
		link := controlled(pat, harness.Fields{"domain": host, "custom_alias": "launch", "starts_at": time.Now().Add(oneDay)})
		for _, answer := range []*harness.Response{visitor.Visit("launch"), visitor.Visit("launch+"), extractURL(app, link.ShortURL)} {
			require.Contains(t, answer.Expect(http.StatusNotFound).Body, "has not started")
			require.NotContains(t, answer.Body, "typing mistake")
			require.NotContains(t, answer.Body, somePage)
		}
	}
	require.Contains(t, app.Visit("lunch").Expect(http.StatusNotFound).Body, "typing mistake")

	pat.Do(http.MethodPatch, domain.path(), harness.Fields{"not_found_url": numberedPage(1)}).Expect(http.StatusOK)
	visitorOf(app, customHost).Visit("launch").ExpectRedirect(numberedPage(1))
}
