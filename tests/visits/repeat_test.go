package visits

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// fillPasswordForm opens a link's form, and returns what sends it to a node.
func fillPasswordForm(t *testing.T, visitor *harness.Client, link harness.Link) func(*harness.Client) *harness.Response {
	t.Helper()
	action, form := support.FormOn(t, visitor.Visit(link.Code).Expect(http.StatusOK).HTML(), "form", nil)
	form.Set("password", "sesame")
	return func(node *harness.Client) *harness.Response { return node.NewSession().Submit(action, form) }
}

func TestADoubleClickOnASingleUsePasswordLinkCostsOneClick(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.TrustLoopback)
	app.Clock.Freeze(time.Now())
	other := app.Another("--no-rate-limits", support.TrustLoopback)
	link := support.Controlled(pat, harness.Fields{"password": "sesame", "max_clicks": 1})
	send, neighbour := fillPasswordForm(t, app.Client, link), fillPasswordForm(t, app.Client, link)

	for _, answer := range harness.AtOnce(2, func(i int) *harness.Response { return send([]*harness.App{app, other}[i].Client) }) {
		require.Empty(t, answer.ExpectRedirect(support.SomePage).Header.Values("Set-Cookie"))
	}
	for _, node := range []*harness.App{app, other} {
		support.AwaitVisitStatus(t, node.Client, link.Code, http.StatusGone)
		send(node.Client).ExpectRedirect(support.SomePage)
		support.AwaitFolded(node.Client, pat)
	}
	require.Equal(t, 1, pat.Link(link.Code).Clicks)
	require.Contains(t, pat.Get(harness.LinkPath(link.Code)).Body, `"used_clicks":1`)

	neighbour(app.Client).Expect(http.StatusGone)
	send(support.VisitorAt(app.Client, "203.0.113.9")).Expect(http.StatusGone)
	send(app.WithHeader("User-Agent", support.IPhoneAgent)).Expect(http.StatusGone)
	app.Clock.Advance(9 * time.Second)
	send(other.Client).ExpectRedirect(support.SomePage)
	app.Clock.Advance(time.Second)
	send(other.Client).Expect(http.StatusGone)

	app.Clock.Advance(2 * time.Hour)
	harness.Eventually(t, 0, func() int { return support.CountRows(t, app, "link_passes") })
}

func TestARepeatNeedsThePasswordAndLeavesOthersTheirClicks(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.TrustLoopback)
	app.Clock.Freeze(time.Now())
	link := support.Controlled(pat, harness.Fields{"password": "sesame", "max_clicks": 3, "fallback_url": fallbackPage})
	first, second := support.VisitorAt(app.Client, "203.0.113.1"), support.VisitorAt(app.Client, "203.0.113.2")
	for _, visitor := range []*harness.Client{first, second, first, second} {
		support.TryPassword(visitor, link.Code, "sesame").ExpectRedirect(support.SomePage)
	}
	requireStatus(t, pat, link, "active")

	app.Clock.Advance(time.Minute)
	support.TryPassword(first, link.Code, "sesame").ExpectRedirect(support.SomePage)
	requireStatus(t, pat, link, "used_up")
	require.NotContains(t, support.TryPassword(first, link.Code, "wrong").Expect(http.StatusForbidden).Body, support.SomePage)
	support.TryPassword(first, link.Code, "sesame").ExpectRedirect(support.SomePage)
	support.TryPassword(second, link.Code, "sesame").ExpectRedirect(fallbackPage)
}
