package links

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestArchivingHidesALinkFromTheDashboardsListAndNothingElse(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	old, kept := pat.Shorten(support.NumberedPage(1)), pat.Shorten(support.NumberedPage(2))
	page := support.LandOn(session, session.Submit("/app/links/archive", url.Values{"id": support.LinkIDs(old)}))
	require.Equal(t, []string{"1 link", "1 archived", "Archived 1 link."}, support.Shown(page, "#matches, #hidden, #toasts .toast"))
	require.Equal(t, []string{"Only in the archive"}, support.Shown(session.Open("/app/links?q="+old.Code).HTML(), ".empty h2"))
	require.Contains(t, session.Open(page.Find("#hidden").AttrOr("href", "")).HTML().Find(".link-row").Text(), old.Code)

	app.Visit(old.Code).ExpectRedirect(support.NumberedPage(1))
	require.Equal(t, 2, pat.Me().URLCount)
	require.Equal(t, old.Code, pat.Create(harness.Fields{"long_url": old.LongURL}).Expect(http.StatusOK).Link().Code)
	for query, want := range map[string][]string{"": {kept.Code, old.Code}, "archived=true": {old.Code}, "archived=false": {kept.Code}} {
		require.Equal(t, want, support.CodesOf(pat.List(query).Items))
		require.Len(t, support.CSVRecords(t, pat.Get("/v1/export?"+query)), 1+len(want))
	}
	pat.Get("/v1/urls?archived=maybe").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	require.Contains(t, pat.Edit(old.Code, harness.Fields{"archived": false}).Body, `"archived":false`)
}

func TestTheListCountsItsLinksAndPagesBothWaysInEveryOrder(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	importTagged(t, pat, 130, func(i int) string { return []string{"in", "out"}[i/120] })
	session := app.SignIn(pat)
	for _, order := range []string{"", "oldest", "clicks", "code"} {
		page := session.Open("/app/links?tag=in&sort=" + order).HTML()
		turn := func(way string) []string {
			page = session.Open(page.Find("a[rel="+way+"]").AttrOr("href", "")).Expect(http.StatusOK).HTML()
			require.Equal(t, []string{"120 links match"}, support.Shown(page, "#matches"))
			return support.Shown(page, ".link-name > a")
		}
		first, second := support.Shown(page, ".link-name > a"), turn("next")
		require.Len(t, turn("next"), 20)
		require.Zero(t, page.Find("a[rel=next]").Length())
		require.Equal(t, second, turn("prev"), order)
		require.Equal(t, first, turn("prev"), order)
		require.Zero(t, page.Find("a[rel=prev]").Length())
	}
}

func TestABulkActionAndAnExportTakeEverythingThatMatches(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	support.Controlled(sam, harness.Fields{"tags": []string{"in"}})
	importTagged(t, pat, 260, func(i int) string { return []string{"in", "out"}[i/250] })
	pat.Edit("l0", harness.Fields{"archived": true}).Expect(http.StatusOK)
	session := app.SignIn(pat)
	list := session.Open("/app/links?tag=in").HTML()
	_, all := support.FormOn(t, list, "#bulk", url.Values{"all": {"true"}})
	rows := func(answer *harness.Response) int { return len(support.CSVRecords(t, answer)) - 1 }
	require.Equal(t, 249, rows(session.Get(list.Find("#export-links a").AttrOr("href", ""))))
	require.Equal(t, 249, rows(session.Submit("/app/links/export", all)))
	require.Equal(t, 260, rows(session.Get("/app/export")))
	require.Equal(t, 2, rows(session.Submit("/app/links/export", url.Values{"id": support.LinkIDs(pat.Link("l1"), pat.Link("l259"))})))
	app.SignIn(sam).Submit("/app/links/export", url.Values{"id": support.LinkIDs(pat.Link("l1"))}).Expect(http.StatusNotFound)

	done := support.SendForm(t, session, session.Submit("/app/links/tag", all).HTML(), "#question", url.Values{"add": {"more"}})
	require.Equal(t, []string{"Changed the tags of 249 links."}, support.Shown(support.LandOn(session, done), "#toasts .toast"))

	question := session.Submit("/app/links/delete", all).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Delete 249 links?"}, support.Shown(question, "#question h1"))
	late := support.Controlled(pat, harness.Fields{"tags": []string{"in"}})
	require.Contains(t, support.SendForm(t, session, question, "#question", nil).Expect(http.StatusConflict).Body, "250")
	pat.Delete(late.Code).Expect(http.StatusNoContent)
	support.SendForm(t, session, question, "#question", nil).Expect(http.StatusSeeOther)
	require.Equal(t, "[{in  1} {out  10}]", tagsOf(pat))
	require.Equal(t, "[{in  1}]", tagsOf(sam))

	for _, blank := range []harness.Fields{{}, {"tag": ""}, {"tag": nil, "archived": false}, {"domain": " "}, {"q": "\u0301"}} {
		pat.Do(http.MethodPost, "/v1/selection/delete", harness.Fields{"matching": blank}).
			ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
	var result struct{ Done []int64 }
	pat.Do(http.MethodPost, "/v1/selection/archive", harness.Fields{"matching": harness.Fields{"tag": "out"}}).Decode(&result)
	require.Len(t, result.Done, 10)
	require.Empty(t, pat.List("archived=false").Items)
	pat.Do(http.MethodPost, "/v1/selection/delete", harness.Fields{}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}
