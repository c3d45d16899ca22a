package analytics

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnalyticsSharedPageShowsOneLinkUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	f.pat.Edit("menu", harness.Fields{"title": "Private title"}).Expect(http.StatusOK)
	f.pat.Get("/v1/urls/menu/share").Expect(http.StatusNotFound)
	own := support.LandOn(f.session, f.session.Submit(support.FormOn(t, f.page(support.LinkPage(f.menu)), "#sharing", nil)))
	shared := own.Find("#share").AttrOr("data-copy", "")
	require.Regexp(t, "^"+f.app.URL+"/app/shared/[A-Z2-7]{26,}$", shared)
	require.Equal(t, shared, support.ShareURL(f.pat.Get("/v1/urls/menu/share").Expect(http.StatusOK)))
	require.Equal(t, shared, support.ShareURL(f.pat.Do(http.MethodPost, "/v1/urls/menu/share", nil).Expect(http.StatusOK)))

	public := f.app.Get(shared + "?link=" + support.LinkIDs(f.sale)[0]).Expect(http.StatusOK)
	require.Equal(t, []string{"3", "2", "1"}, support.Shown(public.HTML(), ".stat-value"))
	require.Empty(t, public.Header.Values("Set-Cookie"))
	require.Contains(t, public.Header.Get("X-Robots-Tag"), "noindex")
	filtered := f.app.Get(public.HTML().Find("#referrers a").AttrOr("href", "")).Expect(http.StatusOK)
	require.Equal(t, "2", support.Shown(filtered.HTML(), ".stat-value")[0])
	for _, private := range []string{"example.com", "secret", "Private title", "-sale", "tier", "/app/links", "/app/analytics"} {
		require.NotContains(t, public.Body+filtered.Body, private)
	}
	require.NotContains(t, f.app.Log.String(), shared[len(shared)-26:])

	question := f.session.Submit(support.FormOn(t, own, "#sharing", nil)).Expect(http.StatusOK).HTML()
	f.app.Get(shared).Expect(http.StatusOK)
	require.Zero(t, support.LandOn(f.session, f.session.Submit(support.FormOn(t, question, "#question", nil))).Find("#sharing code").Length())
	require.Equal(t, []string{"There is nothing here"}, support.Shown(f.app.Get(shared).Expect(http.StatusNotFound).HTML(), "h1"))
	f.app.Get("/app/shared/%00%ff").Expect(http.StatusNotFound)

	again := support.ShareURL(f.pat.Do(http.MethodPost, "/v1/urls/menu/share", nil).Expect(http.StatusCreated))
	require.NotEqual(t, shared, again)
	f.pat.Do(http.MethodDelete, "/v1/urls/menu/share", nil).Expect(http.StatusNoContent)
	f.app.Get(again).Expect(http.StatusNotFound)
}

func TestAnalyticsSharedPageFollowsItsLink(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	pat.Alias("menu", support.SomePage)
	shared := support.ShareURL(pat.Do(http.MethodPost, "/v1/urls/menu/share", nil).Expect(http.StatusCreated))

	app.MustRun("block", "add", "example.com")
	app.Get(shared).Expect(http.StatusForbidden)
	app.MustRun("block", "remove", "example.com")
	app.Get(shared).Expect(http.StatusOK)

	pat.Delete("menu").Expect(http.StatusNoContent)
	pat.Alias("menu", support.SomePage)
	app.Get(shared).Expect(http.StatusNotFound)
}
