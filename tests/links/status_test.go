package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/plans"
	"terse/tests/harness"
)

func TestALinkIsNotActiveWhileItsDomainIsAnothers(t *testing.T) {
	t.Parallel()
	app, pat, dns := startWithDNS(t)
	domain := holdDomain(t, pat, dns, customHost)
	link := aliasOn(pat, customHost, "guide", somePage)
	pat.Alias("home", somePage)
	rival := holdDomain(t, app.Premium("buyer@example.com"), dns, customHost)
	visitorOf(app, rival.Host).Visit("guide").Expect(http.StatusGone)

	require.Contains(t, pat.Get(onCustomHost("guide")).Body, `"status":"expired","domain_lost":true`)
	require.Equal(t, []string{"guide"}, codesOf(pat.List("status=expired").Items))
	require.Equal(t, []string{"home"}, codesOf(pat.List("status=active").Items))
	require.Equal(t, []string{"guide"}, codesOf(pat.List("status=domain_lost").Items))
	require.Contains(t, app.Admin("root@example.com").Get(fmt.Sprint("/v1/admin/links/", link.ID)).Body, `"status":"domain_lost"`)
	session := app.SignIn(pat)
	require.Equal(t, []string{"Domain lost"}, shown(session.Open("/app/links?status=domain_lost").HTML(), ".link-row span.badge"))
	require.Empty(t, shown(session.Open("/app/links?status=expired").HTML(), ".link-row"))
	page := session.Open(linkPage(link)).HTML()
	require.Equal(t, []string{"Domain lost"}, shown(page, ".link-head .badge"))
	require.Contains(t, shown(page, "#main .notice")[0], "has passed to another workspace")

	domain.publish(dns)
	askToVerify(pat, domain).Expect(http.StatusOK)
	visitorOf(app, customHost).Visit("guide").ExpectRedirect(somePage)
	require.Equal(t, []string{"home", "guide"}, codesOf(pat.List("status=active").Items))
}

func TestRenewingSaysWhichLinksStillDoNotWork(t *testing.T) {
	t.Parallel()
	app, pat, session := openDashboard(t)
	spent, blocked, live := controlled(pat, harness.Fields{"max_clicks": 1}), pat.Shorten("https://bad.example.org/"), pat.Shorten(somePage)
	app.Visit(spent.Code).ExpectRedirect(somePage)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), "bad.example.org", "Phishing"))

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
	app, pat := startFree(t)
	_, err := app.Server.Plans.SetTier(t.Context(), "free", plans.TierChanges{Links: new(1)})
	require.NoError(t, err)
	expired := shortenUntil(pat, app.Clock.Now().Add(time.Hour))
	app.Clock.Advance(time.Hour)
	live := pat.Shorten(numberedPage(1))
	session := app.SignIn(pat)

	ask := func(link harness.Link) string {
		return session.Submit("/app/links/delete", url.Values{"id": linkIDs(link)}).Expect(http.StatusOK).HTML().Find("#question").Text()
	}
	require.Contains(t, ask(expired), "makes no room")
	require.NotContains(t, ask(expired), "stops working")
	require.NotContains(t, ask(live), "makes no room")
	refusal := pat.Create(harness.Fields{"long_url": somePage}).ExpectProblem(http.StatusForbidden, "quota-exceeded")
	require.Contains(t, refusal, "Delete 1 live link")
	require.Contains(t, shown(session.Open("/app/links").HTML(), "#create .notice")[0], "delete 1 live link")
}
