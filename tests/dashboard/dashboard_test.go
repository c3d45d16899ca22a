package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/app/plans"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// openDashboard starts Terse and signs in a free user.
func openDashboard(t *testing.T, flags ...string) (*harness.App, *harness.User, *harness.Session) {
	t.Helper()
	app := harness.Start(t, flags...)
	user := app.User("pat@example.com")
	return app, user, app.SignIn(user)
}

func linkPage(link harness.Link) string { return fmt.Sprint("/app/links/", link.ID) }

func linkIDs(links ...harness.Link) (ids []string) {
	for _, link := range links {
		ids = append(ids, fmt.Sprint(link.ID))
	}
	return ids
}

// shown is the text of each element that matches, with its white space collapsed.
func shown(page *goquery.Document, selector string) []string {
	return page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") })
}

// formOn reads a form as a browser would send it: its action, and its fields with some replaced.
func formOn(t *testing.T, page *goquery.Document, selector string, typed url.Values) (string, url.Values) {
	t.Helper()
	form := page.Find(selector)
	require.Equal(t, 1, form.Length(), selector)
	values := url.Values{}
	for _, input := range form.Find("input[name]:not([type=checkbox]), input[name][checked]").EachIter() {
		values.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	for name, value := range typed {
		require.NotZero(t, form.Find(fmt.Sprintf("input[name=%q]", name)).Length(), name)
		values[name] = value
	}
	return form.AttrOr("action", ""), values
}

// landOn requires a redirect, and returns the page that it leads to.
func landOn(session *harness.Session, response *harness.Response) *goquery.Document {
	return session.Follow(response.Expect(http.StatusSeeOther)).Expect(http.StatusOK).HTML()
}

func TestLandingShowsTheWaysInAndTheStoredTiers(t *testing.T) {
	t.Parallel()
	app, _, session := openDashboard(t, fakes.NewOIDC(t, fakes.Google).Flags()...)
	_, err := app.Server.Plans.SetTier(t.Context(), "free", plans.TierChanges{Links: new(25), Days: new(7)})
	require.NoError(t, err)
	_, err = app.Server.Plans.SetTier(t.Context(), "staff", plans.TierChanges{Listed: new(false)})
	require.NoError(t, err)

	landing := app.Get("/").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Continue with Google"}, shown(landing, `.hero a[href$="/auth/google"]`))
	require.Equal(t, []string{"25 live links", "10,000 live links"}, shown(landing, ".tier-size"))
	require.Equal(t, []string{"Links last 7 days, renewable", "Links never expire"}, shown(landing, ".tier li:first-child"))
	require.Equal(t, []string{"Go to your links"}, shown(session.Open("/").HTML(), ".hero a"))

	upgrade := session.Open("/app/upgrade").Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Free", "Premium"}, shown(upgrade, ".tier h2"))
	require.Equal(t, []string{"Free"}, shown(upgrade, ".tier.current h2"))
	require.Equal(t, []string{"Premium"}, shown(upgrade, "#request option"))
}

func TestDashboardRoutesRefuseStrangersAndForgedForms(t *testing.T) {
	t.Parallel()
	app, pat, own := openDashboard(t)
	link := pat.Alias("launch-plan", "https://example.com/secret")
	revoke := own.Open("/app/settings").HTML().Find("table form").AttrOr("action", "")
	outsider := app.SignIn(app.User("sam@example.com"))
	visitor := app.NewSession()
	form := url.Values{
		"id": linkIDs(link), "confirmed": {"yes"}, "long_url": {"https://example.com/changed"}, "name": {"forged"}, "time_zone": {"Asia/Tokyo"},
	}

	for _, path := range []string{"/app", "/app/alias", "/app/links", linkPage(link), "/app/settings", "/app/upgrade"} {
		require.Regexp(t, "^/login", visitor.Get(path).Expect(http.StatusSeeOther).Location, path)
	}
	tenants := []string{linkPage(link), "/app/links/renew", "/app/links/delete", revoke}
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
	outsider.Get(linkPage(link)).Expect(http.StatusNotFound)
	own.Get("/app/links/nonsense").Expect(http.StatusNotFound)
	for _, query := range []string{"", "made=" + form.Get("id"), "q=launch"} {
		require.NotContains(t, outsider.Get("/app/links?"+query).Expect(http.StatusOK).Body, "launch-plan")
	}
	require.Contains(t, outsider.Get("/app/alias?alias=launch-plan&link="+form.Get("id")).Body, "is taken.")

	require.Equal(t, []harness.Link{link}, pat.List("").Items)
	require.Equal(t, []string{"tests"}, shown(own.Open("/app/settings").HTML(), `tr:has(form[action*="/keys/"]) strong`))
}

func TestDashboardKeepsMarkupAsTextUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	app, pat, session := openDashboard(t)
	const markup = `"'><b id=x>&amp;</b>`
	link := pat.Create(harness.Fields{"long_url": "https://example.com/?q=" + markup, "title": markup, "tags": []string{markup}}).
		Expect(http.StatusCreated).Link()

	for name, response := range map[string]*harness.Response{
		"list":     session.Get("/app/links?" + url.Values{"q": {markup}, "tag": {markup}}.Encode()),
		"link":     session.Get(linkPage(link)),
		"refusal":  session.Submit("/app/links", url.Values{"long_url": {"example.com"}, "expiration_date": {markup}}),
		"settings": session.Submit("/app/settings/keys", url.Values{"name": {markup}}),
	} {
		page := response.HTML()
		require.Contains(t, page.Text(), markup, name)
		require.Zero(t, page.Find("#x, [style], style, script:not([src])").Length(), name)
		require.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'self'", name)
	}

	page := session.Get("/app/links").HTML()
	require.Equal(t, []string{markup}, shown(session.Get(page.Find(".link-row a.badge").AttrOr("href", "")).HTML(), ".link-row a.badge"))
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
	app, _, session := openDashboard(t)
	tooLong := strings.Repeat("n", 61)
	refused := session.Submit("/app/settings/keys", url.Values{"name": {tooLong}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, tooLong, refused.Find("#name[aria-invalid]").AttrOr("value", ""))

	made := session.Submit(formOn(t, refused, "#new-key", url.Values{"name": {"Deploy"}})).Expect(http.StatusOK).HTML()
	secret := made.Find("#secret").Text()
	program := app.WithHeader("Authorization", "Bearer "+secret)
	program.Get("/v1/me").Expect(http.StatusOK)
	settings := session.Open("/app/settings")
	require.NotContains(t, settings.Body, secret)

	question := session.Submit(formOn(t, settings.HTML(), "tr:contains(Deploy) form", nil)).Expect(http.StatusOK).HTML()
	program.Get("/v1/me").Expect(http.StatusOK)
	after := landOn(session, session.Submit(formOn(t, question, "#question", nil)))
	require.Equal(t, []string{"tests"}, shown(after, `tr:has(form[action*="/keys/"]) strong`))
	require.Equal(t, []string{"Key revoked."}, shown(after, "#toasts .toast"))
	require.Empty(t, shown(session.Open("/app/settings").HTML(), "#toasts .toast"))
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
