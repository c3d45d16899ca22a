package links

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

// renameThrough gives a link each of the names in turn.
func renameThrough(user *harness.User, link harness.Link, names ...string) harness.Link {
	for _, name := range names {
		link = user.Edit(link.Code, harness.Fields{"custom_alias": name}).Expect(http.StatusOK).Link()
	}
	return link
}

func TestTheFirstNameIsKeptEvenAfterItWasTakenBack(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := renameThrough(pat, pat.Alias("printed", support.SomePage), "a", "PRINTED", "b", "c", "d", "e", "f", "g", "h")
	for _, name := range []string{"printed", "c", "d", "e", "f", "g", "h"} {
		app.Visit(name).ExpectRedirect(support.SomePage)
	}
	for _, name := range []string{"a", "b"} {
		app.Visit(name).Expect(http.StatusGone)
	}
	require.JSONEq(t, `{"first": "PRINTED", "earlier": ["g", "f", "e", "d", "c", "PRINTED"], "dropped_next": "c"}`,
		pat.Get(harness.LinkPath(link.Code)+"/names").Expect(http.StatusOK).Body)
	app.MustRun("doctor")
}

func TestTheDashboardAsksBeforeARenameDropsAName(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := renameThrough(pat, pat.Alias("printed", support.SomePage), "a", "b", "c", "d", "e")
	save := func(alias, title string) *harness.Response {
		action, form := support.FormOn(t, session.Open(support.EditPage(link)).HTML(), "#edit", nil)
		form.Set("custom_alias", alias)
		form.Set("title", title)
		return session.Submit(action, form)
	}
	save("f", "The seventh name").Expect(http.StatusSeeOther)
	save("f", "No new name").Expect(http.StatusSeeOther)
	save("b", "A name that it has").Expect(http.StatusSeeOther)
	save("not valid", "").Expect(http.StatusUnprocessableEntity)
	require.Contains(t, session.Get(fmt.Sprint("/app/alias?alias=g&link=", link.ID)).Body, "/a stops working")

	question := save("g", "Typed beside it").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Let /a stop working?"}, support.Shown(question, "#question h1"))
	app.Visit("a").ExpectRedirect(support.SomePage)
	app.Visit("g").Expect(http.StatusNotFound)

	// In another tab, c becomes the next to go, to which nobody has agreed.
	renameThrough(pat, pat.Link("b"), "a", "b")
	question = session.Submit(support.FormOn(t, question, "#question", nil)).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Let /c stop working?"}, support.Shown(question, "#question h1"))
	session.Submit(support.FormOn(t, question, "#question", nil)).Expect(http.StatusSeeOther)
	app.Visit("c").Expect(http.StatusGone)
	require.Equal(t, "Typed beside it", pat.Link("g").Title)
	app.Visit("printed").ExpectRedirect(support.SomePage)
}

func TestARefusalNamesTheLinkThatAnEarlierNameLeadsTo(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := renameThrough(pat, pat.Alias("test", support.NumberedPage(1)), "test2")
	for _, refusal := range []string{
		support.AskForAlias(pat, "test").ExpectProblem(http.StatusConflict, "alias-taken"),
		pat.Edit(pat.Shorten(support.NumberedPage(2)).Code, harness.Fields{"custom_alias": "Test"}).
			ExpectProblem(http.StatusConflict, "alias-taken"),
		session.Get("/app/alias?alias=test").HTML().Text(),
	} {
		require.Contains(t, refusal, `an earlier name of your link "test2"`)
		require.Contains(t, refusal, "remove it")
		require.NotContains(t, refusal, "delete")
	}
	require.Contains(t, support.AskForAlias(pat, "TEST2").ExpectProblem(http.StatusConflict, "alias-taken"), `taken by your link "test2"`)
	support.RequireRemarks(t, map[int]string{2: `taken by your link "test2"`},
		support.ImportFile(t, pat, "url,alias\n"+support.SomePage+",test\n").Skipped)
	stranger := app.User("sam@example.com")
	require.NotContains(t, support.AskForAlias(stranger, "test").ExpectProblem(http.StatusConflict, "alias-taken"), "test2")

	app.Visit("test").ExpectRedirect(support.NumberedPage(1))
	question := session.Submit(support.FormOn(t, session.Open(support.HistoryPage(link)).HTML(), "#names form", nil)).
		Expect(http.StatusOK).HTML()
	app.Visit("test").ExpectRedirect(support.NumberedPage(1))
	page := support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil)))
	require.Contains(t, support.Shown(page, "#history .words")[0], "Earlier name: test")
	app.Visit("test").Expect(http.StatusGone)

	support.AskForAlias(stranger, "test").ExpectProblem(http.StatusConflict, "alias-taken")
	pat.Alias("test", support.SomePage)
	app.Visit("test").ExpectRedirect(support.SomePage)
	app.Visit("test2").ExpectRedirect(support.NumberedPage(1))
}

func TestOnlyAnEarlierNameOfOnesOwnUnblockedLinkCanBeRemoved(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := renameThrough(pat, pat.Alias("Café", support.SomePage), "second", "third")
	pat.Alias("another", support.NumberedPage(1))
	remove := func(user *harness.User, name string) *harness.Response {
		return user.Do(http.MethodDelete, harness.LinkPath("third")+"/names/"+url.PathEscape(name), nil)
	}
	stranger := app.User("sam@example.com")
	remove(stranger, "second").Expect(http.StatusNotFound)
	stranger.Get(harness.LinkPath("third") + "/names").Expect(http.StatusNotFound)
	form := url.Values{"name": {"second"}, "confirmed": {"yes"}}
	app.SignIn(stranger).Submit(support.LinkPage(link)+"/names/remove", form).Expect(http.StatusNotFound)
	remove(pat, "another").Expect(http.StatusNotFound)
	remove(pat, "third").ExpectProblem(http.StatusConflict, "conflict")

	remove(pat, "CAFÉ").Expect(http.StatusNoContent)
	remove(pat, "CAFÉ").Expect(http.StatusNotFound)
	app.Visit(url.PathEscape("Café")).Expect(http.StatusGone)
	app.Visit("second").ExpectRedirect(support.SomePage)

	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, support.SomePage, "Phishing"))
	remove(pat, "second").ExpectProblem(http.StatusForbidden, "blocked")
}
