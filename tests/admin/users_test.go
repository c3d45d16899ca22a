package admin

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestSuspensionStopsLinksSessionsAndKeysAtOnce(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link, others, session, console := pat.Shorten(support.SomePage), root.Shorten(support.SomePage), app.SignIn(pat), app.SignIn(root)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)

	refused := console.Submit(support.ConsolePath(pat)+"/suspend", url.Values{"reason": {" "}}).Expect(http.StatusUnprocessableEntity)
	require.Contains(t, refused.HTML().Find("#reason-note").Text(), "Give a reason")
	page := console.Follow(console.Submit(support.ConsolePath(pat)+"/suspend", url.Values{"reason": {"<b>Phishing</b>"}})).HTML()
	require.Contains(t, page.Find("#toasts").Text(), "Suspended")
	require.Contains(t, page.Find(".notice").Text(), "<b>Phishing</b>")
	app.Visit(link.Code).Expect(http.StatusForbidden)
	app.Visit(others.Code).ExpectRedirect(support.SomePage)
	pat.Get("/v1/me").Expect(http.StatusForbidden)
	session.Get("/app/links").Expect(http.StatusSeeOther)

	console.Submit(support.ConsolePath(pat)+"/restore", nil).Expect(http.StatusSeeOther)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	require.Equal(t, 1, pat.Me().URLCount)
	session.Get("/app/links").Expect(http.StatusSeeOther)
}

func TestAdminGivesOneUserATierAndAQuota(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	console, link := app.SignIn(root), pat.Shorten(support.SomePage)
	for _, typed := range []string{"lots", "-1", "1,5", "1000000001"} {
		page := console.Submit(support.ConsolePath(pat), url.Values{"tier": {"premium"}, "own_quota": {typed}}).
			Expect(http.StatusUnprocessableEntity).HTML()
		require.Equal(t, typed, page.Find("#own_quota[aria-invalid]").AttrOr("value", ""))
		require.Equal(t, "premium", page.Find("#tier [selected]").AttrOr("value", ""))
	}
	console.Submit(support.ConsolePath(pat), url.Values{"tier": {"premium"}, "own_quota": {"1"}}).Expect(http.StatusSeeOther)
	require.Nil(t, pat.Link(link.Code).ExpiresAt)
	require.Contains(t, pat.Create(harness.Fields{"long_url": support.NumberedPage(1)}).ExpectProblem(http.StatusForbidden, "quota-exceeded"),
		"Your account allows 1")

	for _, step := range []struct {
		fields harness.Fields
		limit  int
	}{
		{harness.Fields{"tier": "free"}, 1}, {harness.Fields{"quota": 0}, 0},
		{harness.Fields{"quota": nil}, 10}, {harness.Fields{"quota": 1e9}, 1e9},
	} {
		support.PatchUser(root, pat, step.fields).Expect(http.StatusOK)
		require.Equal(t, step.limit, pat.Me().URLLimit, step.fields)
	}
	require.Contains(t, app.SignIn(pat).Open("/app/links").HTML().Find("#quota").Text(), "1 of unlimited links")
	for _, bad := range []harness.Fields{{"quota": -1}, {"tier": "gold"}, {"tier": "a\x00"}} {
		support.PatchUser(root, pat, bad).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
	root.Get("/v1/admin/users/999").Expect(http.StatusNotFound)
	root.Get("/v1/admin/users/pat%40example.com").Expect(http.StatusOK)
}

func TestAdminSearchesUsers(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, "--anonymous")
	app.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": support.SomePage}).Expect(http.StatusCreated)
	support.SuspendUser(root, app.Premium("Sam_Lee@example.org")).Expect(http.StatusOK)
	search := func(query string) (emails []string, next string) {
		var page struct {
			Items      []struct{ Email string }
			NextCursor string `json:"next_cursor"`
		}
		root.Get("/v1/admin/users?" + query).Expect(http.StatusOK).Decode(&page)
		for _, user := range page.Items {
			emails = append(emails, user.Email)
		}
		return emails, page.NextCursor
	}
	const sam = "Sam_Lee@example.org"
	console := app.SignIn(root)
	for query, want := range map[string][]string{
		"": {sam, pat.Email, root.Email}, "q=sam_L": {sam}, "q=_": {sam}, "q=%25": nil, "q=2": {pat.Email}, "q=2&status=admin": nil,
		"tier=premium": {sam}, "status=suspended": {sam}, "status=admin": {root.Email}, "q=example&status=active": {pat.Email, root.Email},
	} {
		found, _ := search(query)
		require.Equal(t, want, found, query)
		require.Equal(t, len(want), console.Open("/admin/users?"+query).HTML().Find(".record-name").Length(), query)
	}
	_, next := search("limit=2")
	rest, next := search("limit=2&cursor=" + next)
	require.Equal(t, []string{root.Email}, rest)
	require.Empty(t, next)
	root.Get("/v1/admin/users?q=%00").Expect(http.StatusUnprocessableEntity)
}
