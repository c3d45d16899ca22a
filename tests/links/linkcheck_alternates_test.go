package links

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestLinkCheckCoversRulesSplitsAndFallbacks(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	pat, site := checker.pat, checker.site
	site.answer("/ios", http.StatusNotFound)
	site.answer("/after", http.StatusNotFound)
	link := support.Controlled(pat, harness.Fields{
		"long_url": site.URL + "/main", "split": []harness.Fields{{"weight": 10, "url": site.URL + "/b"}},
		"rules": []harness.Fields{{"systems": []string{"iOS"}, "url": site.URL + "/ios"}},
	})
	limited := support.Controlled(pat, harness.Fields{"long_url": site.URL + "/once", "max_clicks": 1, "fallback_url": site.URL + "/after"})
	states := func(link harness.Link) func() string {
		return func() string {
			var got struct {
				health
				Others []health
			}
			pat.Get(harness.LinkPath(link.Code) + "/health").Expect(http.StatusOK).Decode(&got)
			for _, other := range got.Others {
				got.State += " " + other.State
			}
			return got.State
		}
	}
	requests := func(path string) int {
		return len(slices.DeleteFunc(site.asked(), func(asked string) bool { return asked != path }))
	}
	checker.await("alive failing alive", states(link))
	checker.await("unchecked failing", states(limited))
	for failures := 2; failures <= 3; failures++ {
		checker.Clock.Advance(support.OneDay)
		checker.await(fmt.Sprint(failures, failures), func() string {
			return fmt.Sprint(requests("/ios"), requests("/after"))
		})
		harness.Eventually(t, 2, func() int {
			return support.CountRows(t, checker.App, fmt.Sprint("watched_pages WHERE failures = ", failures))
		})
	}
	require.Equal(t, "alive dead alive", states(link)())
	require.Equal(t, []string{limited.Code, link.Code}, deadLinks(pat))
	require.Zero(t, requests("/once"))
	require.Contains(t, checker.SignIn(pat).Open(support.LinkPage(link)).HTML().Find(".dead").Text(), "/ios seems to be dead")
	harness.Eventually(t, 0, func() int {
		require.NoError(t, checker.Server.LinkCheck.TellOwners(t.Context()))
		return support.CountRows(t, checker.App, "watched_pages WHERE dead = TRUE AND told = FALSE")
	})
	require.Contains(t, support.InboxOf(pat).Items[0].Title, "to be dead")

	pat.Edit(link.Code, harness.Fields{"rules": []harness.Fields{{"systems": []string{"iOS"}, "url": site.URL + "/new"}}}).
		Expect(http.StatusOK)
	require.Equal(t, []string{limited.Code}, deadLinks(pat))
	checker.await("alive alive alive", states(link))
	require.Equal(t, 1, requests("/b"), "an address that stays keeps its turn")
}
