package site

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestTheFirstAdminsAnswerIsSavedWithTheAccountOrNotAtAll(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link, err := app.Server.LoginLinks.IssueFirstAdmin(t.Context())
	require.NoError(t, err)
	session := app.NewSession()
	session.Open(link)
	page := session.Submit(link, url.Values{"email": {"root"}, "purpose": {"organisation"}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "organisation", support.InputValue(page, "[name=purpose][checked]"))
	session.Submit(link, url.Values{"email": {"root@example.com"}, "purpose": {"fun"}}).Expect(http.StatusUnprocessableEntity)
	require.Zero(t, support.CountRows(t, app, "users"))

	page = support.LandOn(session, session.Submit(link, url.Values{"email": {"root@example.com"}, "purpose": {"public"}}))
	require.Equal(t, []int{1, 0}, []int{page.Find("#checklist").Length(), page.Find("#purpose").Length()})
	require.Equal(t, "0 of 10 links", page.Find("#quota .number").Text())
	require.Equal(t, []string{"Free", "Premium"}, support.Shown(app.Get("/").HTML(), ".tier h2"))
}

func TestAnOrganisationHasNoQuotaNoEndAndNoTalkOfUpgrading(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	earlier, special := support.ShortenMany(pat, 10)[0], app.Premium("special@example.com")
	app.SignIn(pat).Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusSeeOther)
	console := app.SignIn(root)
	choose := func(page, purpose string) {
		t.Helper()
		asked := console.Submit(console.Open(page).HTML().Find("#purpose").AttrOr("action", ""), url.Values{"purpose": {purpose}})
		require.NotEqual(t, purpose, support.SiteOf(root)["purpose"], "it asks first")
		console.Submit(support.FormOn(t, asked.Expect(http.StatusOK).HTML(), "#question", nil)).Expect(http.StatusSeeOther)
	}
	choose("/admin", "organisation")

	require.Subset(t, support.SiteOf(root), harness.Fields{"sign_up": "invite", "default_tier": "organisation"})
	require.Nil(t, pat.Link(earlier.Code).ExpiresAt)
	require.Nil(t, pat.Shorten(support.SomePage).ExpiresAt)
	require.Equal(t, []string{"organisation", "premium"}, []string{app.User("kim@example.com").Me().Tier, special.Me().Tier})
	support.Invite(pat, "editor")
	for session, paths := range map[*harness.Session][]string{
		app.NewSession(): {"/", "/login"},
		app.SignIn(pat):  {"/app/links", "/app/members", "/app/domains", "/app/webhooks", "/app/settings", "/app/analytics", "/app/imports"},
		console:          {"/admin", "/admin/users"},
	} {
		for _, path := range paths {
			require.NotRegexp(t, `(?i)upgrade`, session.Open(path).Expect(http.StatusOK).Body, path)
		}
	}
	require.Zero(t, app.Get("/").HTML().Find(".tier").Length())

	limits := harness.Fields{"days": 7, "domains": 0, "webhooks": 0}
	root.Do(http.MethodPatch, "/v1/admin/tiers/organisation", limits).Expect(http.StatusOK)
	for _, refused := range []*harness.Response{
		pat.Create(harness.Fields{"long_url": support.SomePage, "expiration_date": time.Now().AddDate(0, 1, 0)}),
		support.AskForDomain(pat, support.CustomHost),
		pat.Do(http.MethodPost, "/v1/webhooks", harness.Fields{"url": support.SomePage, "events": []string{"link.created"}}),
	} {
		require.Regexp(t, `[Aa]sk an admin`, refused.Body)
	}
	root.Do(http.MethodPatch, "/v1/admin/tiers/organisation", harness.Fields{"days": 0}).Expect(http.StatusOK)

	support.SetSite(root, harness.Fields{"sign_up": "open"})
	support.SetSite(root, harness.Fields{"purpose": "Organization"})
	require.Equal(t, "open", support.SiteOf(root)["sign_up"], "saying it again undoes no later choice")

	choose(sitePage, "public")
	require.Equal(t, []string{"Free", "Premium"}, support.Shown(app.Get("/").HTML(), ".tier h2"))
	require.Equal(t, []string{"free", "organisation"}, []string{app.User("lee@example.com").Me().Tier, pat.Me().Tier})
	require.Nil(t, pat.Link(earlier.Code).ExpiresAt)
	app.MustRun("doctor")
}

func TestASiteCannotStopSellingWhatIsPaidFor(t *testing.T) {
	t.Parallel()
	shop := support.StartShop(t)
	shop.Root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "organisation", "price": "price_big"}).Expect(http.StatusCreated)
	require.Contains(t, support.PatchSite(shop.Root, harness.Fields{"purpose": "organisation"}).Expect(http.StatusConflict).Body, "for sale")
	shop.Subscribe()
	require.Contains(t, support.PatchSite(shop.Root, harness.Fields{"purpose": "organisation"}).ExpectProblem(http.StatusConflict, "conflict"),
		"1 subscription is still running")
}

func TestConcurrentSignUpsAreNotLeftOnTheFormerDefaultTier(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	for _, err := range harness.AtOnce(16, func(i int) error {
		if i == 8 {
			support.SetSite(root, harness.Fields{"purpose": "organisation"})
			return nil
		}
		_, err := app.Server.Accounts.Add(t.Context(), access.Operator, fmt.Sprint(i, "@example.com"), accounts.Changes{Admin: new(i%2 == 0)})
		return err
	}) {
		require.NoError(t, err)
	}
	require.Zero(t, support.CountRows(t, app, "users WHERE tier_id <> (SELECT default_tier_id FROM site)"))
}
