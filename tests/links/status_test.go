package links

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/plans"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestALinkIsNotActiveWhileItsDomainIsAnothers(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	domain := support.HoldDomain(t, pat, dns, support.CustomHost)
	link := support.AliasOn(pat, support.CustomHost, "guide", support.SomePage)
	pat.Alias("home", support.SomePage)
	rival := support.HoldDomain(t, app.Premium("buyer@example.com"), dns, support.CustomHost)
	support.VisitorOf(app, rival.Host).Visit("guide").Expect(http.StatusGone)

	require.Contains(t, pat.Get(support.OnCustomHost("guide")).Body, `"status":"expired","domain_lost":true`)
	require.Equal(t, []string{"guide"}, support.CodesOf(pat.List("status=expired").Items))
	require.Equal(t, []string{"home"}, support.CodesOf(pat.List("status=active").Items))
	require.Equal(t, []string{"guide"}, support.CodesOf(pat.List("status=domain_lost").Items))
	require.Contains(t, app.Admin("root@example.com").Get(fmt.Sprint("/v1/admin/links/", link.ID)).Body, `"status":"domain_lost"`)
	session := app.SignIn(pat)
	require.Equal(t, []string{"Domain lost"}, support.Shown(session.Open("/app/links?status=domain_lost").HTML(), ".link-row span.badge"))
	require.Empty(t, support.Shown(session.Open("/app/links?status=expired").HTML(), ".link-row"))
	page := session.Open(support.LinkPage(link)).HTML()
	require.Equal(t, []string{"Domain lost"}, support.Shown(page, ".link-head .badge"))
	require.Contains(t, support.Shown(page, "#main .notice")[0], "has passed to another workspace")

	domain.Publish(dns)
	support.AskToVerify(pat, domain).Expect(http.StatusOK)
	support.VisitorOf(app, support.CustomHost).Visit("guide").ExpectRedirect(support.SomePage)
	require.Equal(t, []string{"home", "guide"}, support.CodesOf(pat.List("status=active").Items))
}

func TestRenewingSaysWhichLinksStillDoNotWork(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	spent, blocked, live := support.Controlled(pat, harness.Fields{"max_clicks": 1}),
		pat.Shorten("https://bad.example.org/"), pat.Shorten(support.SomePage)
	app.Visit(spent.Code).ExpectRedirect(support.SomePage)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.org", "Phishing"))

	alone := actOnLinks(t, session, "renew", nil, spent)
	require.NotContains(t, alone, "Renewed")
	require.Contains(t, alone, "1 link is still used up: raise or remove the click limit")
	mixed := actOnLinks(t, session, "renew", nil, spent, blocked, live)
	require.Regexp(t, `^Renewed only 1 link of 3\..* still used up.* still blocked`, mixed)

	require.JSONEq(t, fmt.Sprintf(`{"done": [%v, %v], "refused": [], "stopped": [{"id": %[1]v, "status": "used_up"}]}`, spent.ID, live.ID),
		selectLinks(pat, "renew", harness.Fields{"ids": []any{spent.ID, live.ID}}).Expect(http.StatusOK).Body)
}

func TestAFullWorkspaceIsToldThatExpiredLinksFreeNothing(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	_, err := app.Server.Plans.SetTier(t.Context(), access.Operator, "free", plans.TierChanges{Links: new(1)})
	require.NoError(t, err)
	expired := support.ShortenUntil(pat, app.Clock.Now().Add(time.Hour))
	app.Clock.Advance(time.Hour)
	live := pat.Shorten(support.NumberedPage(1))
	session := app.SignIn(pat)

	ask := func(link harness.Link) string {
		return session.Submit("/app/links/delete", url.Values{"id": support.LinkIDs(link)}).Expect(http.StatusOK).HTML().Find("#question").Text()
	}
	require.Contains(t, ask(expired), "makes no room")
	require.NotContains(t, ask(expired), "stops working")
	require.NotContains(t, ask(live), "makes no room")
	refusal := pat.Create(harness.Fields{"long_url": support.SomePage}).ExpectProblem(http.StatusForbidden, "quota-exceeded")
	require.Contains(t, refusal, "Delete 1 live link")
	require.Contains(t, support.Shown(session.Open("/app/links").HTML(), "#create .notice")[0], "delete 1 live link")
}
