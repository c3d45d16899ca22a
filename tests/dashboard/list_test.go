package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/plans"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestPasteBoxMakesALinkAndFindsARepeat(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	page := session.Open("/app/links").HTML()
	require.Equal(t, []string{"Make your first link"}, support.Shown(page, ".empty h2"))

	page = support.LandOn(session, session.Submit(support.FormOn(t, session.Open("/app/links/new").HTML(), "#new", url.Values{
		"long_url": {"example.com/map"}, "custom_alias": {"지도"}, "title": {"Map"}, "tags": {"print, , Spring "},
	})))
	link := pat.Link("지도")
	require.Equal(t, []any{"https://example.com/map", "Map", []string{"print", "Spring"}}, []any{link.LongURL, link.Title, link.Tags})
	require.Equal(t, link.ShortURL, page.Find("#made [data-copy]").AttrOr("data-copy", ""))
	require.Equal(t, []string{strings.TrimPrefix(app.URL, "http://") + "/지도"}, support.Shown(page, ".link-name > a"))

	for _, want := range []string{"Your short link is", "You already have a link"} {
		page = support.LandOn(session, session.Submit(support.FormOn(t, page, "#create", url.Values{"long_url": {"https://example.com/plain"}})))
		require.Contains(t, support.Shown(page, "#made")[0], want)
		require.Equal(t, []string{"2 of 10 links"}, support.Shown(page, "#quota .number"))
	}
}

func TestLinkFormsPutAnErrorBesideItsFieldAndKeepWhatWasTyped(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	app.User("sam@example.com").Alias("taken", "https://example.com/")
	link := pat.Alias("mine", "https://example.com/mine")

	for _, row := range []struct {
		field, typed, says string
		status             int
	}{
		{"long_url", "mailto:team@example.com", "mailto", http.StatusUnprocessableEntity},
		{"long_url", app.URL + "/mine", "", http.StatusUnprocessableEntity},
		{"custom_alias", "TAKEN", "is taken", http.StatusConflict},
		{"custom_alias", "login", "reserved", http.StatusUnprocessableEntity},
		{"expiration_date", "2999-01-01", "30 days at most", http.StatusUnprocessableEntity},
		{"title", strings.Repeat("t", 301), "300 characters", http.StatusUnprocessableEntity},
		{"tags", strings.Repeat("t", 51), "50 characters", http.StatusUnprocessableEntity},
	} {
		typed := url.Values{"long_url": {"example.com/a"}, "custom_alias": {"fresh"}, "title": {"A title"}, "tags": {"one, two"}}
		typed.Set(row.field, row.typed)
		for _, path := range []string{"/app/links", support.LinkPage(link)} {
			page := session.Submit(path, typed).Expect(row.status).HTML()
			require.Equal(t, row.field, page.Find("[aria-invalid]").AttrOr("name", ""), row.typed)
			require.Contains(t, support.Shown(page, "#"+page.Find("[aria-invalid]").AttrOr("aria-describedby", "")+".danger")[0], row.says)
			for name := range typed {
				require.Zero(t, page.Find("details:not([open]) [name="+name+"]").Length(), name)
				require.Equal(t, typed.Get(name), page.Find("[name="+name+"]").AttrOr("value", ""))
			}
		}
	}
	require.Equal(t, []harness.Link{link}, pat.List("").Items)

	for query, want := range map[string]string{
		"alias=Taken": "danger", "alias=mine": "danger", "alias=a+b": "danger", "alias=fresh": "success",
		fmt.Sprint("alias=mine&link=", link.ID): "success",
	} {
		require.True(t, session.Get("/app/alias?"+query).Expect(http.StatusOK).HTML().Find("p").HasClass(want), query)
	}
}

func TestPasteBoxExplainsTheQuotaAndTheRateLimit(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	app.Clock.Freeze(time.Now())
	_, err := app.Server.Plans.SetTier(t.Context(), access.Operator, "free", plans.TierChanges{Links: new(1), Rate: new(2)})
	require.NoError(t, err)
	pat.Shorten("https://example.com/only")

	page := session.Open("/app/links").HTML()
	require.Equal(t, []string{"You are using 1 of 1 link. To make another, delete 1 live link or upgrade."},
		support.Shown(page, "#create .notice"))
	require.Equal(t, 1, page.Find("#create fieldset[disabled]").Length())

	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		response := session.Submit("/app/links", url.Values{"long_url": {"example.com/more"}}).Expect(status)
		require.Equal(t, status == http.StatusTooManyRequests, response.Header.Get("Retry-After") != "")
		require.Len(t, support.Shown(response.HTML(), "#create .notice"), 1)
		require.Contains(t, support.Shown(response.HTML(), "#create [role=alert]")[0], "The free tier")
		require.Equal(t, "example.com/more", response.HTML().Find("fieldset:not([disabled]) #long_url").AttrOr("value", ""))
	}
}

func TestLinksListFiltersAndPagesByItsURL(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat := app.Premium("pat@example.com")
	for alias, ends := range map[string]time.Duration{"over": time.Hour, "soon": 74 * time.Hour} {
		pat.Create(harness.Fields{
			"long_url": "https://example.com/", "custom_alias": alias, "tags": []string{alias}, "expiration_date": time.Now().Add(ends),
		}).
			Expect(http.StatusCreated)
	}
	pat.Alias("bad", "https://bad.example.org/")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.org", "Phishing"))
	for i := range 51 {
		pat.Shorten(fmt.Sprint("https://example.com/batch/", i))
	}
	app.Clock.Advance(2 * time.Hour)
	session := app.SignIn(pat)

	for query, badge := range map[string]string{
		"status=expired": "Expired 1 hour ago", "status=blocked": "Blocked", "tag=SOON": "Expires in 3 days",
		"q=soo&status=active": "Expires in 3 days",
	} {
		page := session.Get("/app/links?" + query).Expect(http.StatusOK).HTML()
		require.Equal(t, 1, page.Find(".link-row").Length(), query)
		require.Equal(t, []string{badge}, support.Shown(page, ".link-row span.badge"), query)
	}
	nothing := session.Get("/app/links?q=absent").HTML()
	require.Equal(t, []string{"No links match"}, support.Shown(nothing, ".empty h2"))
	require.Equal(t, "absent", nothing.Find("#q").AttrOr("value", ""))

	first := session.Get("/app/links?q=batch").HTML()
	require.Equal(t, 50, first.Find(".link-row").Length())
	last := session.Get(first.Find("[rel=next]").AttrOr("href", "")).HTML()
	require.Equal(t, []string{"example.com/batch/0"}, support.Shown(last, ".link-target .truncate"))
	require.Equal(t, []string{"First page", "Previous"}, support.Shown(last, ".pager a"))
}

func TestBulkRenewDoesWhatItCanAndSaysSo(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Date(2031, 3, 1, 12, 0, 0, 0, time.UTC))
	pat := app.User("pat@example.com")
	_, err := app.Server.Plans.SetTier(t.Context(), access.Operator, "free", plans.TierChanges{Links: new(2)})
	require.NoError(t, err)
	first, second := pat.Shorten("https://example.com/1"), pat.Shorten("https://example.com/2")
	app.Clock.Advance(31 * 24 * time.Hour)
	live := pat.Shorten("https://example.com/3")
	session := app.SignIn(pat)

	page := support.LandOn(session, session.Submit("/app/links/renew", url.Values{"id": support.LinkIDs(first, second, live)}))
	require.Contains(t, support.Shown(page, "#toasts .danger")[0], "Renewed only 2 links of 3. The free tier allows 2 live links")
	app.Visit(first.Code).ExpectRedirect(first.LongURL)
	app.Visit(second.Code).Expect(http.StatusGone)

	for from, to := range map[string]string{
		"/app/links?q=a%26b&made=1": "/app/links?q=a%26b", support.LinkPage(live): support.LinkPage(live),
		"https://example.com/": "/app/links", "//example.com": "/app/links",
	} {
		response := session.Submit("/app/links/renew", url.Values{"id": support.LinkIDs(live), "back": {from}})
		require.Equal(t, to, response.Location)
		require.Equal(t, []string{"Renewed 1 link until 1 May 2031."}, support.Shown(support.LandOn(session, response), "#toasts .success"))
	}
	session.Submit("/app/links/renew", nil).Expect(http.StatusUnprocessableEntity)
}
