package links

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/support"
)

func TestLinkCheckShowsADeadLinkInTheDashboard(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	checker.site.answer("/gone", http.StatusNotFound)
	gone, fine := checker.pat.Alias("gone", checker.site.URL+"/gone"), checker.pat.Alias("fine", checker.site.Elsewhere+"/fine")
	checker.kill(gone)
	checker.awaitChecks(0, fine)

	session := checker.SignIn(checker.pat)
	require.Contains(t, session.Open(support.LinkPage(gone)).HTML().Find(".dead").Text(), "404 Not Found")
	finePage := session.Open(support.LinkPage(fine)).HTML()
	require.Empty(t, support.Shown(finePage, ".dead"))
	require.Contains(t, finePage.Find("#health").Text(), "200 OK")

	badge := session.Open("/app/links").HTML().Find(`.link-row a.badge:contains("Dead")`)
	require.Equal(t, 1, badge.Length())
	require.Contains(t, badge.Closest(".link-row").Text(), "/gone")
	listed := support.Shown(session.Open(badge.AttrOr("href", "")).Expect(http.StatusOK).HTML(), ".rows li")
	require.Len(t, listed, 1)
	require.Contains(t, listed[0], "404 Not Found")
	require.Empty(t, support.Shown(checker.SignIn(checker.User("outsider@example.com")).Open(badge.AttrOr("href", "")).
		Expect(http.StatusOK).HTML(), ".rows li"))
}
