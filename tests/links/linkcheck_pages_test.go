package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWatchShowsADeadLinkInTheDashboard(t *testing.T) {
	t.Parallel()
	w := startWatching(t)
	w.site.answer("/gone", http.StatusNotFound)
	gone, fine := w.pat.Alias("gone", w.site.URL+"/gone"), w.pat.Alias("fine", w.site.Elsewhere+"/fine")
	w.kill(gone)
	w.awaitChecks(0, fine)

	session := w.SignIn(w.pat)
	require.Contains(t, session.Open(linkPage(gone)).HTML().Find("#dead").Text(), "404 Not Found")
	finePage := session.Open(linkPage(fine)).HTML()
	require.Empty(t, shown(finePage, "#dead"))
	require.Contains(t, finePage.Find("#health").Text(), "200 OK")

	badge := session.Open("/app/links").HTML().Find(`.link-row a.badge:contains("Dead")`)
	require.Equal(t, 1, badge.Length())
	require.Contains(t, badge.Closest(".link-row").Text(), "/gone")
	listed := shown(session.Open(badge.AttrOr("href", "")).Expect(http.StatusOK).HTML(), ".rows li")
	require.Len(t, listed, 1)
	require.Contains(t, listed[0], "404 Not Found")
	require.Empty(t, shown(w.SignIn(w.User("outsider@example.com")).Open(badge.AttrOr("href", "")).Expect(http.StatusOK).HTML(), ".rows li"))
}
