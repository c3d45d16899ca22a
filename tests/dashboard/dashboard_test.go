package dashboard

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/plans"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestLandingShowsTheWaysInAndTheStoredTiers(t *testing.T) {
	t.Parallel()
	app, _, session := support.OpenDashboard(t, fakes.NewOIDC(t, fakes.Google).Flags()...)
	_, err := app.Server.Plans.SetTier(t.Context(), access.Operator, "free", plans.TierChanges{Links: new(25), Days: new(7)})
	require.NoError(t, err)
	_, err = app.Server.Plans.SetTier(t.Context(), access.Operator, "staff", plans.TierChanges{Listed: new(false)})
	require.NoError(t, err)

	landing := app.Get("/").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Continue with Google"}, support.Shown(landing, `.hero a[href$="/auth/google"]`))
	require.Equal(t, []string{"25 live links", "10,000 live links"}, support.Shown(landing, ".tier-size"))
	require.Equal(t, []string{"Links last 7 days, renewable", "Links never expire"}, support.Shown(landing, ".tier li:first-child"))
	require.Equal(t, []string{"Go to your links"}, support.Shown(session.Open("/").HTML(), ".hero a"))

	upgrade := session.Open("/app/upgrade").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Free", "Premium"}, support.Shown(upgrade, ".tier h2"))
	require.Equal(t, []string{"Free"}, support.Shown(upgrade, ".tier.current h2"))
	require.Equal(t, []string{"Premium"}, support.Shown(upgrade, "#request option"))
}

func TestDashboardRoutesRefuseStrangersAndForgedForms(t *testing.T) {
	t.Parallel()
	app, pat, own := support.OpenDashboard(t)
	link := pat.Alias("launch-plan", "https://example.com/secret")
	revoke := own.Open("/app/settings").HTML().Find("table form").AttrOr("action", "")
	outsider := app.SignIn(app.User("sam@example.com"))
	visitor := app.NewSession()
	form := url.Values{
		"id": support.LinkIDs(link), "confirmed": {"yes"}, "long_url": {"https://example.com/changed"},
		"name": {"forged"}, "time_zone": {"Asia/Tokyo"},
	}

	for _, path := range []string{"/app", "/app/alias", "/app/links", support.LinkPage(link), "/app/settings", "/app/upgrade"} {
		require.Regexp(t, "^/login", visitor.Get(path).Expect(http.StatusSeeOther).Location, path)
	}
	tenants := []string{support.LinkPage(link), "/app/links/renew", "/app/links/delete", revoke}
	for _, path := range append(tenants, "/app/links", "/app/settings/keys", "/app/settings/zone") {
		forged := *own
		forged.CSRF = ""
		require.Contains(t, []int{http.StatusBadRequest, http.StatusForbidden}, forged.Submit(path, form).Status, path)
		forged.CSRF = outsider.CSRF
		forged.Submit(path, form).Expect(http.StatusForbidden)
	}
	for _, path := range tenants {
		outsider.Submit(path, form).Expect(http.StatusNotFound)
		require.NotContains(t, outsider.Submit(path, url.Values{"id": form["id"]}).Expect(http.StatusNotFound).Body, "launch-plan")
	}
	outsider.Get(support.LinkPage(link)).Expect(http.StatusNotFound)
	own.Get("/app/links/nonsense").Expect(http.StatusNotFound)
	for _, query := range []string{"", "made=" + form.Get("id"), "q=launch"} {
		require.NotContains(t, outsider.Get("/app/links?"+query).Expect(http.StatusOK).Body, "launch-plan")
	}
	require.Contains(t, outsider.Get("/app/alias?alias=launch-plan&link="+form.Get("id")).Body, "is taken.")

	require.Equal(t, []harness.Link{link}, pat.List("").Items)
	require.Equal(t, []string{"tests"}, support.Shown(own.Open("/app/settings").HTML(), `tr:has(form[action*="/keys/"]) strong`))
}

func TestDashboardKeepsMarkupAsTextUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	const markup = `"'><b id=x>&amp;</b>`
	link := pat.Create(harness.Fields{"long_url": "https://example.com/?q=" + markup, "title": markup, "tags": []string{markup}}).
		Expect(http.StatusCreated).Link()

	for name, response := range map[string]*harness.Response{
		"list":     session.Get("/app/links?" + url.Values{"q": {markup}, "tag": {markup}}.Encode()),
		"link":     session.Get(support.LinkPage(link)),
		"refusal":  session.Submit("/app/links", url.Values{"long_url": {"example.com"}, "expiration_date": {markup}}),
		"settings": session.Submit("/app/settings/keys", url.Values{"name": {markup}}),
	} {
		page := response.HTML()
		require.Contains(t, page.Text(), markup, name)
		require.Zero(t, page.Find("#x, [style], style, script:not([src])").Length(), name)
		require.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'self'", name)
	}

	page := session.Get("/app/links").HTML()
	require.Equal(t, []string{markup},
		support.Shown(session.Get(page.Find(".link-row a.badge").AttrOr("href", "")).HTML(), ".link-row a.badge"))
	for _, asset := range page.Find("link, script").EachIter() {
		path := asset.AttrOr("href", asset.AttrOr("src", ""))
		require.Contains(t, app.Get(path).Expect(http.StatusOK).Header.Get("Cache-Control"), "immutable", path)
		stale := regexp.MustCompile(`^/static/\w+`).ReplaceAllString(path, "/static/earlier")
		require.Equal(t, "no-store", app.Get(stale).Expect(http.StatusOK).Header.Get("Cache-Control"), stale)
	}
	app.Get("/static/earlier/missing.css").Expect(http.StatusNotFound)
}

func TestSettingsShowAKeyOnceAndRevokeIt(t *testing.T) {
	t.Parallel()
	app, _, session := support.OpenDashboard(t)
	tooLong := strings.Repeat("n", 61)
	refused := session.Submit("/app/settings/keys", url.Values{"name": {tooLong}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, tooLong, refused.Find("#name[aria-invalid]").AttrOr("value", ""))

	made := session.Submit(support.FormOn(t, refused, "#new-key", url.Values{"name": {"Deploy"}})).Expect(http.StatusOK).HTML()
	secret := made.Find("#secret").Text()
	program := app.WithHeader("Authorization", "Bearer "+secret)
	program.Get("/v1/me").Expect(http.StatusOK)
	settings := session.Open("/app/settings")
	require.NotContains(t, settings.Body, secret)

	question := session.Submit(support.FormOn(t, settings.HTML(), "tr:contains(Deploy) form", nil)).Expect(http.StatusOK).HTML()
	program.Get("/v1/me").Expect(http.StatusOK)
	after := support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil)))
	require.Equal(t, []string{"tests"}, support.Shown(after, `tr:has(form[action*="/keys/"]) strong`))
	require.Equal(t, []string{"Key revoked."}, support.Shown(after, "#toasts .toast"))
	require.Empty(t, support.Shown(session.Open("/app/settings").HTML(), "#toasts .toast"))
	program.Get("/v1/me").Expect(http.StatusUnauthorized)
}

func TestUptimeMonitorsSeeThePublicPages(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	for _, path := range []string{"/", "/login", "/healthz"} {
		app.Do(http.MethodHead, path, nil).Expect(http.StatusOK)
	}
	app.Do(http.MethodPost, "/v1/nothing", harness.Fields{}).ExpectProblem(http.StatusNotFound, "not-found")
}
