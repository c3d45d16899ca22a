package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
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
	app, crew := startTeam(t)
	link, sibling := crew.owner.Shorten("https://first.example/"), crew.owner.Shorten(somePage)
	for _, fields := range []harness.Fields{{"long_url": somePage, "tags": []string{"a"}}, {"tags": []string{"a"}}, {"notes": "<b>Why</b>\r\nnot"}} {
		crew.editor.Edit(link.Code, fields).Expect(http.StatusOK)
	}
	history := historyOf(crew.viewer, link)
	require.Len(t, history, 3, "an edit that changes nothing leaves no entry")
	require.Equal(t, []string{crew.editor.Email, crew.editor.Email, crew.owner.Email}, []string{history[0].By, history[1].By, history[2].By})
	require.Equal(t, "[{notes  <b>Why</b>\nnot}] [{long_url https://first.example/ "+somePage+"} {tags  a}]", fmt.Sprint(history[0].Changes, history[1].Changes))

	restore := func(on harness.Link, edit apiEdit) *harness.Response {
		return crew.owner.Do(http.MethodPost, fmt.Sprintf("%s/history/%d/restore", harness.LinkPath(on.Code), edit.ID), nil)
	}
	restore(sibling, history[1]).ExpectProblem(http.StatusNotFound, "not-found")
	restore(link, history[0]).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), "first.example", "Phishing"))
	restore(link, history[1]).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
	require.NoError(t, app.Server.Blocks.Remove(t.Context(), "first.example"))
	restore(link, history[1]).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect("https://first.example/")

	session := signInTo(app, crew.editor)
	shown := session.Open(fmt.Sprint("/app/links/", link.ID)).HTML().Find("#history")
	require.Contains(t, shown.Text(), "<b>Why</b>")
	session.Submit(shown.Find("form").AttrOr("action", ""), nil).Expect(http.StatusSeeOther)
	app.Visit(link.Code).ExpectRedirect(somePage)
}

func TestHistoryKeepsTheLastHundredEdits(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t)
	link := pat.Shorten(somePage)
	for i := range 102 {
		pat.Edit(link.Code, harness.Fields{"title": fmt.Sprint(i)}).Expect(http.StatusOK)
	}
	history := historyOf(pat, link)
	require.Len(t, history, 101)
	require.Equal(t, []string{"101", "2"}, []string{history[0].Changes[0].To, history[99].Changes[0].To})
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"notes": strings.Repeat("é", 2001)}).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "2000")
	pat.Edit(link.Code, harness.Fields{"notes": "a\x00"}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}

func TestEveryOrderPagesWithoutGaps(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	for i, alias := range []string{"delta", "Bravo", "echo", "alpha", "Charlie"} {
		visitTimes(app.Client, pat.Alias(alias, somePage), []int{1, 2, 1, 0, 1}[i])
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
			codes, cursor = append(codes, codesOf(page.Items)...), page.NextCursor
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
	app, pat := startFree(t)
	first, full := controlled(pat, harness.Fields{"tags": []string{"Old", "kept"}}), controlled(pat, harness.Fields{"tags": strings.Split("abcdefghijklmnopqrst", "")})
	outsider := app.User("outsider@example.com")
	ids := []any{first.ID, full.ID, first.ID}
	act := func(user *harness.User, verb string, body harness.Fields) *harness.Response {
		return user.Do(http.MethodPost, "/v1/selection/"+verb, body)
	}
	for _, verb := range []string{"tag", "renew", "delete"} {
		own := outsider.Shorten(somePage + verb)
		act(outsider, verb, harness.Fields{"ids": []any{own.ID, first.ID}}).ExpectProblem(http.StatusNotFound, "not-found")
		app.SignIn(outsider).Submit("/app/links/"+verb, url.Values{"id": {fmt.Sprint(first.ID)}, "confirmed": {"yes"}}).Expect(http.StatusNotFound)
		outsider.Link(own.Code)
	}

	tagged := act(pat, "tag", harness.Fields{"ids": ids, "add": []string{"spring"}, "remove": []string{"OLD"}}).Expect(http.StatusOK)
	require.JSONEq(t, fmt.Sprintf(`{"done": [%v], "refused": [{"id": %v, "kind": "invalid", "reason": "A link has 20 tags at most."}]}`, first.ID, full.ID), tagged.Body)
	require.Equal(t, []string{"kept", "spring"}, pat.List("q=spring").Items[0].Tags)

	session, form := app.SignIn(pat), url.Values{"id": {fmt.Sprint(first.ID), fmt.Sprint(full.ID)}}
	require.Equal(t, "Tag 2 links", session.Submit("/app/links/tag", form).Expect(http.StatusOK).HTML().Find("#question h1").Text())
	form["confirmed"], form["add"], form["remove"] = []string{"yes"}, []string{"x, y"}, []string{"a,b, kept"}
	session.Submit("/app/links/tag", form).Expect(http.StatusSeeOther)
	require.Len(t, pat.List("tag=y").Items, 2)

	app.Clock.Advance(oneDay)
	act(pat, "renew", harness.Fields{"ids": ids}).Expect(http.StatusOK)
	require.Equal(t, full.ExpiresAt.Add(oneDay), *pat.Link(full.Code).ExpiresAt)
	act(pat, "delete", harness.Fields{"ids": ids}).Expect(http.StatusOK)
	require.Zero(t, pat.Me().URLCount)
}

func TestASearchPagesAcrossTheWholeWorkspace(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t)
	want := codesOf(shortenMany(pat, 9))
	slices.Reverse(want)
	var codes []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := pat.List("limit=2&q=EXAMPLE&cursor=" + cursor)
		codes, cursor = append(codes, codesOf(page.Items)...), page.NextCursor
	}
	require.Equal(t, want, codes)
}
