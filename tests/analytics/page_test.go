package analytics

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const pagePhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) " +
	"AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"

// analyticsFixture has one click on "menu" 8 days ago. Today "menu" has two and a bot, and "-sale" has one from a phone.
type analyticsFixture struct {
	app        *harness.App
	pat        *harness.User
	session    *harness.Session
	menu, sale harness.Link
}

func openAnalytics(t *testing.T) analyticsFixture {
	t.Helper()
	app := harness.Start(t, "--no-rate-limits")
	app.Clock.Freeze(time.Date(2031, 6, 2, 20, 0, 0, 0, time.UTC))
	pat := app.User("pat@example.com")
	f := analyticsFixture{
		app: app, pat: pat, menu: pat.Alias("menu", "https://example.com/secret"), sale: pat.Alias("-sale", support.SomePage),
	}
	app.Visit("menu")
	pat.AwaitClicks("menu", 1)
	app.Clock.Advance(8 * support.OneDay)
	app.WithHeader("User-Agent", "Googlebot/2.1 (+http://www.google.com/bot.html)").Visit("menu")
	news := app.WithHeader("Referer", "https://news.example/story")
	news.Visit("menu")
	news.Visit("menu")
	app.Clock.Advance(time.Second)
	app.WithHeader("User-Agent", pagePhone).Visit("-sale")
	pat.AwaitClicks("-sale", 1)
	f.session = app.SignIn(pat)
	return f
}

func (f analyticsFixture) page(target string) *goquery.Document {
	return f.session.Open(target).Expect(http.StatusOK).HTML()
}

func (f analyticsFixture) follow(page *goquery.Document, selector string) *goquery.Document {
	return f.page(page.Find(selector).AttrOr("href", "/app/no-such-link"))
}

func TestAnalyticsPageAgreesWithTheAPI(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	for page, api := range map[string]string{
		"/app/analytics":                                    "/v1/stats",
		"/app/analytics?range=7d":                           "/v1/stats?from=2031-06-04",
		"/app/analytics?device=mobile":                      "/v1/stats?device=mobile",
		support.LinkPage(f.menu) + "?referrer=news.example": "/v1/urls/menu/stats?referrer=news.example",
		"/app/analytics?to=2031-06-03&tz=Asia/Kolkata":      "/v1/stats?to=2031-06-03&tz=Asia/Kolkata",
	} {
		var stats struct {
			Clicks, Visitors   int
			Referrers, Systems []struct {
				Name   string
				Clicks int
			}
		}
		f.pat.Get(api).Expect(http.StatusOK).Decode(&stats)
		require.Positive(t, stats.Clicks, api)
		var rows []string
		for _, row := range append(stats.Referrers, stats.Systems...) {
			rows = append(rows, row.Name, fmt.Sprint(row.Clicks))
		}
		drawn := f.page(page)
		require.Equal(t, []string{fmt.Sprint(stats.Clicks), fmt.Sprint(stats.Visitors)}, support.Shown(drawn, ".stat-value")[:2], page)
		require.Equal(t, rows, support.Shown(drawn, "#referrers .rank-name, #referrers strong, #systems .rank-name, #systems strong"), page)
	}
}

func TestAnalyticsPageKeepsItsStateInTheURL(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	week := f.follow(f.page("/app/analytics"), `[data-view="range:7 days"]`)
	require.Equal(t, []string{"3", "2", "1"}, support.Shown(week, ".stat-value"))
	require.Equal(t, []string{"↑ 200%", "↑ 100%", "New"}, support.Shown(week, ".stat .badge"))
	require.Equal(t, "Tue 10 Jun: 2 visitors",
		f.follow(week, `[data-view="chart:Visitors"]`).Find(".chart-point").Last().AttrOr("aria-label", ""))

	narrowed := f.follow(f.follow(week, "#links a"), "#referrers a")
	require.Equal(t, []string{"/menu", "news.example"}, support.Shown(narrowed, ".chip strong"))
	require.Equal(t, []string{"2", "1", "–"}, support.Shown(narrowed, ".stat-value"))
	require.Equal(t, []string{"3", "2", "1"}, support.Shown(f.follow(f.follow(narrowed, ".chip a"), ".chosen"), ".stat-value"))

	action, form := support.FormOn(t, f.follow(narrowed, `[data-view="range:Custom"]`), "#range", nil)
	require.Equal(t, fmt.Sprintf("from=2031-06-04&link=%v&referrer=news.example&to=2031-06-10", f.menu.ID), form.Encode())
	form.Set("from", "2031-07-01")
	refused := f.session.Get(action + "?" + form.Encode()).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "2031-07-01", refused.Find("#from[aria-invalid]").AttrOr("value", ""))
	require.Contains(t, support.Shown(refused, "#from-note")[0], "after its end")

	require.Equal(t, []string{"🇩🇪", "Germany"}, support.Shown(f.page("/app/analytics?country=de"), ".chip .flag, .chip strong"))
	kolkata := f.session.WithHeader("Cookie", "terse_zone=Asia/Kolkata").Get("/app/analytics?range=today").HTML()
	require.Equal(t, []string{"11 Jun, 01:00", "3"}, support.Shown(kolkata, ".chart ~ details tbody tr:first-child > *"))
	require.Contains(t, f.session.Get("/app/analytics?tz=Mars").Expect(http.StatusUnprocessableEntity).Body, "is not a time zone")
}

func TestAnalyticsPageExplainsEarlierClicks(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	f.app.Clock.Advance(25 * support.OneDay)
	page := f.app.SignIn(f.pat).Get("/app/analytics?range=90d").HTML()
	require.Equal(t, []string{"Earlier", "1", "25%", "Clicks older than the 30 days of detail that your tier keeps."},
		support.Shown(page, "#devices p.remainder > *"))
	require.Zero(t, page.Find(`a[href*="Earlier"]`).Length())
}

func TestAnalyticsExportsFollowThePageAndKeepTextAsText(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	for _, referrer := range []string{"https://=1+1.example/", `https://"><b>.example/`} {
		f.app.WithHeader("Referer", referrer).Visit("-sale")
	}
	f.pat.AwaitClicks("-sale", 3)

	page := f.page("/app/analytics?range=7d&device=Desktop")
	exports := page.Find("#exports a")
	require.Equal(t, 18, exports.Length())
	for _, export := range exports.EachIter() {
		href := export.AttrOr("href", "")
		records := support.CSVRecords(t, f.session.Get(href))
		if strings.Contains(href, "=countries") {
			require.Equal(t, [][]string{{"country", "clicks", "name"}, {"Unknown", "4", "Unknown"}}, records)
			continue
		}
		require.Equal(t, support.CSVRecords(t, f.pat.Get("/v1/stats.csv?from=2031-06-04&"+strings.Split(href, "?")[1])), records)
		for _, record := range records {
			require.NotRegexp(t, `^[-=+@]`, record[0])
		}
	}
	host := strings.TrimPrefix(f.app.URL, "http://")
	require.ElementsMatch(t, [][]string{{"link", "clicks", "title", "domain"}, {"'-sale", "3", "", host}, {"menu", "3", "", host}},
		support.CSVRecords(t, f.pat.Get("/v1/stats.csv?report=links")))
	require.Equal(t, [][]string{{"start", "clicks", "visitors", "bots"}, {"2031-06-11T00:00:00+05:30", "2", "1", "1"}},
		support.CSVRecords(t, f.pat.Get("/v1/urls/menu/stats.csv?from=2031-06-11&tz=Asia/Kolkata")))
	f.session.Get("/app/analytics/export?report=secrets").Expect(http.StatusUnprocessableEntity)
	f.pat.Get("/v1/stats.csv?report=secrets").ExpectProblem(http.StatusUnprocessableEntity, "invalid")

	require.ElementsMatch(t, []string{"news.example", "Unknown"}, support.Shown(page, "#referrers .rank-name"), "only host names are kept")
	const markup = `"><b>bold</b>`
	filtered := f.page("/app/analytics?from=2031-06-01&referrer=" + markup)
	require.Equal(t, []string{markup}, support.Shown(filtered, ".chip strong"))
	require.Zero(t, filtered.Find("b").Length())
}

func TestAnalyticsPollAnswersOnlyWhenThereIsNews(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	page := f.page("/app/analytics")
	require.Equal(t, []string{"/-sale", "/menu", "/menu"}, support.Shown(page, ".latest strong"))
	poll := page.Find("#latest").AttrOr("data-poll", "")
	menuPoll := f.page(support.LinkPage(f.menu)).Find("#latest").AttrOr("data-poll", "")
	f.session.Get(poll).Expect(http.StatusNoContent)

	f.app.Clock.Advance(support.OneDay)
	f.app.Visit("-sale")
	f.pat.AwaitClicks("-sale", 2)
	news := f.session.Get(poll).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"20:00:01", "Tue 20:00", "Tue 20:00", "Tue 20:00"}, support.Shown(news, "time"))
	f.session.Get(news.Find("#latest").AttrOr("data-poll", "")).Expect(http.StatusNoContent)
	require.Equal(t, 2, f.session.Get(menuPoll).HTML().Find("li").Length())
	require.NotContains(t, f.app.Log.String(), "/app/analytics/live")
}

func TestAnalyticsRoutesHideALinkFromOtherTenants(t *testing.T) {
	t.Parallel()
	f := openAnalytics(t)
	shared := support.ShareURL(f.pat.Do(http.MethodPost, "/v1/urls/menu/share", nil).Expect(http.StatusCreated))
	sam := f.app.User("sam@example.com")
	outsider := f.app.SignIn(sam)
	for _, path := range []string{"/app/analytics?", "/app/analytics/live?", "/app/analytics/export?report=links&"} {
		require.NotContains(t, outsider.Get(path).Expect(http.StatusOK).Body, "-sale")
		outsider.Get(fmt.Sprint(path, "link=", f.menu.ID)).Expect(http.StatusNotFound)
		outsider.Get(path + "link=nonsense").Expect(http.StatusNotFound)
		require.Regexp(t, "^/login", f.app.Get(path).Expect(http.StatusSeeOther).Location)
	}
	for _, action := range []string{"/share", "/unshare"} {
		outsider.Submit(support.LinkPage(f.menu)+action, url.Values{"confirmed": {"yes"}}).Expect(http.StatusNotFound)
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		sam.Do(method, "/v1/urls/menu/share", nil).Expect(http.StatusNotFound)
	}
	sam.Get("/v1/urls/menu/stats.csv").Expect(http.StatusNotFound)
	f.app.Get(shared).Expect(http.StatusOK)
}
