package links

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

type apiEdit struct {
	ID      int64
	By      string
	Changes []struct{ Field, From, To string }
}

func historyOf(user *harness.User, link harness.Link) []apiEdit {
	var history struct{ Items []apiEdit }
	user.Get(harness.LinkPath(link.Code) + "/history").Expect(http.StatusOK).Decode(&history)
	return history.Items
}

func TestHistorySaysWhoChangedWhatAndRestores(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	link, sibling := crew.Owner.Shorten("https://first.example/"), crew.Owner.Shorten(support.SomePage)
	for _, fields := range []harness.Fields{
		{"long_url": support.SomePage, "tags": []string{"a"}}, {"tags": []string{"a"}}, {"notes": "<b>Why</b>\r\nnot"},
	} {
		crew.Editor.Edit(link.Code, fields).Expect(http.StatusOK)
	}
	history := historyOf(crew.Viewer, link)
	require.Len(t, history, 3, "an edit that changes nothing leaves no entry")
	require.Equal(t, []string{crew.Editor.Email, crew.Editor.Email, crew.Owner.Email}, []string{history[0].By, history[1].By, history[2].By})
	require.Equal(t, "[{notes  <b>Why</b>\nnot}] [{long_url https://first.example/ "+support.SomePage+"} {tags  a}]",
		fmt.Sprint(history[0].Changes, history[1].Changes))

	restore := func(on harness.Link, edit apiEdit) *harness.Response {
		return crew.Owner.Do(http.MethodPost, fmt.Sprintf("%s/history/%d/restore", harness.LinkPath(on.Code), edit.ID), nil)
	}
	restore(sibling, history[1]).ExpectProblem(http.StatusNotFound, "not-found")
	restore(link, history[0]).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "first.example", "Phishing"))
	restore(link, history[1]).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
	require.NoError(t, app.Server.Blocks.Remove(t.Context(), access.Operator, "first.example"))
	restore(link, history[1]).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect("https://first.example/")

	session := support.SignInTo(app, crew.Editor)
	shown := session.Open(support.HistoryPage(link)).HTML().Find("#history")
	require.Contains(t, shown.Text(), "<b>Why</b>")
	session.Submit(shown.Find("form").AttrOr("action", ""), nil).Expect(http.StatusSeeOther)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestHistoryKeepsTheLastHundredEdits(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	for i := range 102 {
		pat.Edit(link.Code, harness.Fields{"title": fmt.Sprint(i)}).Expect(http.StatusOK)
	}
	history := historyOf(pat, link)
	require.Len(t, history, 101)
	require.Equal(t, []string{"101", "2"}, []string{history[0].Changes[0].To, history[99].Changes[0].To})
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"notes": strings.Repeat("é", 2001)}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "2000")
	pat.Edit(link.Code, harness.Fields{"notes": "a\x00"}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}

func TestEveryOrderPagesWithoutGaps(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for i, alias := range []string{"delta", "Bravo", "echo", "alpha", "Charlie"} {
		support.VisitTimes(app.Client, pat.Alias(alias, support.SomePage), []int{1, 2, 1, 0, 1}[i])
	}
	pat.AwaitClicks("Charlie", 1)
	session := app.SignIn(pat)
	for order, want := range map[string]string{
		"newest": "Charlie alpha echo Bravo delta", "oldest": "delta Bravo echo alpha Charlie",
		"clicks": "Bravo Charlie echo delta alpha", "code": "alpha Bravo Charlie delta echo",
	} {
		var codes []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := pat.List("limit=2&sort=" + order + "&cursor=" + cursor)
			codes, cursor = append(codes, support.CodesOf(page.Items)...), page.NextCursor
		}
		require.Equal(t, want, strings.Join(codes, " "), order)
		require.Regexp(t, "(?s)"+strings.ReplaceAll(want, " ", ".*"), session.Open("/app/links?sort="+order).HTML().Find(".link-name a").Text())
	}
	for _, query := range []string{"sort=size", "sort=clicks&cursor=1", "cursor=1.2", "sort=code&cursor=1.AA"} {
		pat.Get("/v1/urls?"+query).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestSelectionIsTaggedRenewedAndDeleted(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	first, full := support.Controlled(pat, harness.Fields{"tags": []string{"Old", "kept"}}),
		support.Controlled(pat, harness.Fields{"tags": strings.Split("abcdefghijklmnopqrst", "")})
	outsider := app.User("outsider@example.com")
	ids := []any{first.ID, full.ID, first.ID}
	act := func(user *harness.User, verb string, body harness.Fields) *harness.Response {
		return user.Do(http.MethodPost, "/v1/selection/"+verb, body)
	}
	for _, verb := range []string{"tag", "renew", "delete"} {
		own := outsider.Shorten(support.SomePage + verb)
		act(outsider, verb, harness.Fields{"ids": []any{own.ID, first.ID}}).ExpectProblem(http.StatusNotFound, "not-found")
		app.SignIn(outsider).Submit("/app/links/"+verb, url.Values{"id": {fmt.Sprint(first.ID)}, "confirmed": {"yes"}}).
			Expect(http.StatusNotFound)
		outsider.Link(own.Code)
	}

	tagged := act(pat, "tag", harness.Fields{"ids": ids, "add": []string{"spring"}, "remove": []string{"OLD"}}).Expect(http.StatusOK)
	require.JSONEq(t, fmt.Sprintf(`{"done": [%v], "refused": [{"id": %v, "kind": "invalid", "reason": "A link has 20 tags at most."}]}`,
		first.ID, full.ID), tagged.Body)
	require.Equal(t, []string{"kept", "spring"}, pat.List("q=spring").Items[0].Tags)

	session, form := app.SignIn(pat), url.Values{"id": {fmt.Sprint(first.ID), fmt.Sprint(full.ID)}}
	require.Equal(t, "Tag 2 links", session.Submit("/app/links/tag", form).Expect(http.StatusOK).HTML().Find("#question h1").Text())
	form["confirmed"], form["add"], form["remove"] = []string{"yes"}, []string{"x, y"}, []string{"a,b, kept"}
	session.Submit("/app/links/tag", form).Expect(http.StatusSeeOther)
	require.Len(t, pat.List("tag=y").Items, 2)

	app.Clock.Advance(support.OneDay)
	act(pat, "renew", harness.Fields{"ids": ids}).Expect(http.StatusOK)
	require.Equal(t, full.ExpiresAt.Add(support.OneDay), *pat.Link(full.Code).ExpiresAt)
	act(pat, "delete", harness.Fields{"ids": ids}).Expect(http.StatusOK)
	require.Zero(t, pat.Me().URLCount)
}

func TestASearchPagesAcrossTheWholeWorkspace(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	want := support.CodesOf(support.ShortenMany(pat, 9))
	slices.Reverse(want)
	var codes []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := pat.List("limit=2&q=EXAMPLE&cursor=" + cursor)
		codes, cursor = append(codes, support.CodesOf(page.Items)...), page.NextCursor
	}
	require.Equal(t, want, codes)
}
