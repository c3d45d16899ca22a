package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// fillPasswordForm opens a link's form, and returns what sends it to a node.
func fillPasswordForm(t *testing.T, visitor *harness.Client, link harness.Link) func(*harness.Client) *harness.Response {
	t.Helper()
	action, form := formOn(t, visitor.Visit(link.Code).Expect(http.StatusOK).HTML(), "form", nil)
	form.Set("password", "sesame")
	return func(node *harness.Client) *harness.Response { return node.NewSession().Submit(action, form) }
}

func TestADoubleClickOnASingleUsePasswordLinkCostsOneClick(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t, trustLoopback)
	app.Clock.Freeze(time.Now())
	other := app.Another("--no-rate-limits", trustLoopback)
	link := controlled(pat, harness.Fields{"password": "sesame", "max_clicks": 1})
	send, neighbour := fillPasswordForm(t, app.Client, link), fillPasswordForm(t, app.Client, link)

	for _, answer := range harness.AtOnce(2, func(i int) *harness.Response { return send([]*harness.App{app, other}[i].Client) }) {
		require.Empty(t, answer.ExpectRedirect(somePage).Header.Values("Set-Cookie"))
	}
	for _, node := range []*harness.App{app, other} {
		awaitVisitStatus(t, node.Client, link.Code, http.StatusGone)
		send(node.Client).ExpectRedirect(somePage)
		awaitFolded(node.Client, pat)
	}
	require.Equal(t, 1, pat.Link(link.Code).Clicks)
	require.Contains(t, pat.Get(harness.LinkPath(link.Code)).Body, `"used_clicks":1`)

	neighbour(app.Client).Expect(http.StatusGone)
	send(visitorAt(app.Client, "203.0.113.9")).Expect(http.StatusGone)
	send(app.WithHeader("User-Agent", iPhoneAgent)).Expect(http.StatusGone)
	app.Clock.Advance(9 * time.Second)
	send(other.Client).ExpectRedirect(somePage)
	app.Clock.Advance(time.Second)
	send(other.Client).Expect(http.StatusGone)

	app.Clock.Advance(2 * time.Hour)
	harness.Eventually(t, 0, func() int { return countRows(t, app, "link_passes") })
}

func TestARepeatNeedsThePasswordAndLeavesOthersTheirClicks(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t, trustLoopback)
	app.Clock.Freeze(time.Now())
	link := controlled(pat, harness.Fields{"password": "sesame", "max_clicks": 3, "fallback_url": fallbackPage})
	first, second := visitorAt(app.Client, "203.0.113.1"), visitorAt(app.Client, "203.0.113.2")
	for _, visitor := range []*harness.Client{first, second, first, second} {
		tryPassword(visitor, link.Code, "sesame").ExpectRedirect(somePage)
	}
	requireStatus(t, pat, link, "active")

	app.Clock.Advance(time.Minute)
	tryPassword(first, link.Code, "sesame").ExpectRedirect(somePage)
	requireStatus(t, pat, link, "used_up")
	require.NotContains(t, tryPassword(first, link.Code, "wrong").Expect(http.StatusForbidden).Body, somePage)
	tryPassword(first, link.Code, "sesame").ExpectRedirect(somePage)
	tryPassword(second, link.Code, "sesame").ExpectRedirect(fallbackPage)
}
