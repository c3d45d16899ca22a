package links

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func tagsOf(user *harness.User) string {
	var list struct {
		Items []struct {
			Name, Color string
			Links       int
		}
	}
	user.Get("/v1/tags").Expect(http.StatusOK).Decode(&list)
	return fmt.Sprint(list.Items)
}

func patchTag(user *harness.User, name string, fields harness.Fields) *harness.Response {
	return user.Do(http.MethodPatch, "/v1/tags/"+url.PathEscape(name), fields)
}

// importTagged makes links l0, l1 and so on, with the tags that tags gives each.
func importTagged(t *testing.T, user *harness.User, count int, tags func(i int) string) {
	t.Helper()
	var file strings.Builder
	file.WriteString("url,alias,tags\n")
	for i := range count {
		fmt.Fprintf(&file, "%s,l%d,%q\n", support.NumberedPage(i), i, tags(i))
	}
	require.Equal(t, count, support.ImportFile(t, user, file.String()).Created)
}

func TestTagsAreColouredRenamedMergedAndDeletedOnAllTheirLinks(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	support.Controlled(sam, harness.Fields{"tags": []string{"a/b"}})
	importTagged(t, pat, 230, func(i int) string { return []string{"a/b,last", "A/B,Spring"}[min(i/220, 1)] })
	shared := support.ShareURL(support.ShareReport(pat, "tag", "a/b").Expect(http.StatusCreated))

	patchTag(pat, "A/b", harness.Fields{"color": "#1A2B3C"}).Expect(http.StatusOK)
	require.JSONEq(t, `{"name": "Été", "color": "#1a2b3c", "links": 230}`, patchTag(pat, "a/b", harness.Fields{"name": " Été "}).Body)
	require.Equal(t, []string{"Été", "last"}, pat.Link("l0").Tags)
	require.Len(t, pat.List("q=ete&limit=200").Items, 200)
	require.Contains(t, app.Get(shared).Expect(http.StatusOK).Body, "Été", "a shared report follows its tag")
	require.Contains(t, pat.Get("/v1/urls/l229/history").Body, `"to":"Été, Spring"`)
	patchTag(pat, "été", harness.Fields{"name": "ÉTÉ"}).Expect(http.StatusOK)
	require.Equal(t, "[{last  220} {Spring  10} {ÉTÉ #1a2b3c 230}]", tagsOf(pat))

	for field, value := range map[string]any{"name": "a,b", "color": "url(x)"} {
		require.Contains(t, patchTag(pat, "last", harness.Fields{field: value}).Expect(http.StatusUnprocessableEntity).Body, field)
	}
	patchTag(pat, "last", harness.Fields{"name": nil}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	patchTag(sam, "last", harness.Fields{"color": "red"}).ExpectProblem(http.StatusNotFound, "not-found")

	patchTag(pat, "spring", harness.Fields{"color": "Green"}).Expect(http.StatusOK)
	patchTag(pat, "été", harness.Fields{"name": "SPRING"}).Expect(http.StatusOK)
	require.Equal(t, "[{last  220} {Spring green 230}]", tagsOf(pat))
	require.Equal(t, []string{"Spring"}, pat.Link("l229").Tags)
	app.Get(shared).Expect(http.StatusNotFound)

	pat.Do(http.MethodDelete, "/v1/tags/spring", nil).Expect(http.StatusNoContent)
	require.Empty(t, pat.List("q=spring").Items)
	pat.Edit("l0", harness.Fields{"tags": []string{"spring"}}).Expect(http.StatusOK)
	require.Equal(t, "[{last  219} {spring  1}]", tagsOf(pat))
	require.Equal(t, "[{a/b  1}]", tagsOf(sam))
}

func TestTheTagsPageWorksWithoutScriptAndAsksBeforeAMerge(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	importTagged(t, pat, 210, func(i int) string { return fmt.Sprintf("t%03d", i) })
	session := app.SignIn(pat)
	require.Equal(t, 1+210, session.Open("/app/links").HTML().Find("#tag option").Length())
	require.Equal(t, 210, session.Open("/app/tags").HTML().Find("#tag-list li").Length())

	stale := session.Open("/app/tags/edit?tag=t000").Expect(http.StatusOK).HTML()
	send := func(typed url.Values) *harness.Response {
		action, form := support.FormOn(t, stale, "#question", nil)
		form.Set("color", "") // FormOn takes every radio button for a ticked one.
		maps.Copy(form, typed)
		return session.Submit(action, form)
	}
	send(url.Values{"color": {"teal"}}).Expect(http.StatusSeeOther)
	require.Equal(t, 1, session.Open("/app/links?tag=t000").HTML().Find(".link-row .hue-teal").Length())
	support.ConflictIn(t, send(url.Values{"color": {"red"}}), "teal", "red")
	require.Equal(t, "a,b", support.InputValue(send(url.Values{"name": {"a,b"}}).HTML(), "#name[aria-invalid]"))

	question := send(url.Values{"name": {"T001"}}).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"t000"}, pat.Link("l0").Tags)
	page := support.LandOn(session, support.SendForm(t, session, question, "#question", nil))
	require.Equal(t, []string{"Merged. “t001” is on 2 links."}, support.Shown(page, "#toasts .toast"))
	question = support.SendForm(t, session, page, "#tag-list li:first-child form", nil).HTML()
	require.Equal(t, []string{"t001 · 2 links"}, support.Shown(question, "#question li"))
	support.SendForm(t, session, question, "#question", nil).Expect(http.StatusSeeOther)
	require.Empty(t, pat.Link("l0").Tags)

	outsider := app.SignIn(app.User("outsider@example.com"))
	outsider.Get("/app/tags/edit?tag=t002").Expect(http.StatusNotFound)
	outsider.Submit("/app/tags/delete", url.Values{"tag": {"t002"}, "confirmed": {"yes"}}).Expect(http.StatusNotFound)
}

func TestATagIsRenamedOnADatabaseTooSlowToEditAllItsLinksWithinOneDeadline(t *testing.T) {
	t.Parallel()
	if !harness.OnPostgres() {
		t.Skip("only PostgreSQL can be slowed by a trigger")
	}
	app, pat := support.StartPremium(t)
	importTagged(t, pat, 100, func(int) string { return "spring" })
	support.Execute(t, app,
		"CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.16); RETURN NEW; END'",
		"CREATE TRIGGER dawdle BEFORE INSERT ON link_tags FOR EACH ROW EXECUTE FUNCTION dawdle()",
	)

	patchTag(pat, "spring", harness.Fields{"name": "summer"}).Expect(http.StatusOK)
	require.Equal(t, "[{summer  100}]", tagsOf(pat))
}
