package visits

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestThePreviewOfALinkOnItsFallbackShowsTheFallback(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	end := app.Clock.Now().Add(time.Hour)
	ended := support.Controlled(pat, harness.Fields{"expiration_date": end, "fallback_url": fallbackPage})
	locked := support.Controlled(pat, harness.Fields{"expiration_date": end, "fallback_url": fallbackPage, "password": "sesame"})
	spent := support.Controlled(pat, harness.Fields{"max_clicks": 1, "fallback_url": fallbackPage})
	app.Visit(spent.Code).ExpectRedirect(support.SomePage)
	app.Clock.Advance(time.Hour)

	for _, link := range []harness.Link{ended, locked, spent} {
		preview := app.Visit(link.Code + "+").Expect(http.StatusOK)
		require.Equal(t, []string{fallbackPage}, support.Shown(preview.HTML(), "#destination"))
		require.Contains(t, preview.Body, "has ended")
		require.NotContains(t, preview.Body, support.SomePage)
		app.Visit(link.Code).ExpectRedirect(fallbackPage)
	}
}

func TestALinkThatHasNotStartedSaysSo(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	domain := support.HoldDomain(t, pat, dns, support.CustomHost)
	for host, visitor := range map[string]*harness.Client{"": app.Client, support.CustomHost: support.VisitorOf(app, support.CustomHost)} {
		link := support.Controlled(pat, harness.Fields{"domain": host, "custom_alias": "launch", "starts_at": time.Now().Add(support.OneDay)})
		for _, answer := range []*harness.Response{visitor.Visit("launch"), visitor.Visit("launch+"), support.ExtractURL(app, link.ShortURL)} {
			require.Contains(t, answer.Expect(http.StatusNotFound).Body, "has not started")
			require.NotContains(t, answer.Body, "typing mistake")
			require.NotContains(t, answer.Body, support.SomePage)
		}
	}
	require.Contains(t, app.Visit("lunch").Expect(http.StatusNotFound).Body, "typing mistake")

	pat.Do(http.MethodPatch, domain.Path(), harness.Fields{"not_found_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	support.VisitorOf(app, support.CustomHost).Visit("launch").ExpectRedirect(support.NumberedPage(1))
}
