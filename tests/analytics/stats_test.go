package analytics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestStatsTotalsAgree(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	app.Clock.Freeze(support.UTCInstant(t, "2031-06-10 09:10:00"))
	support.VisitTimes(app.Client, link, 3)
	app.Clock.Advance(support.OneDay)
	support.VisitTimes(app.WithHeader("Referer", "https://www.example.org/post"), link, 2)
	app.Clock.Advance(20 * time.Minute)
	user.AwaitClicks(link.Code, 5)

	for _, code := range []string{link.Code, ""} {
		today := support.AskReport(t, user, code, "from=2031-06-11&interval=hour")
		require.Equal(t, support.APIPoint{Start: support.UTCInstant(t, "2031-06-11 09:00:00"), Clicks: 2, Visitors: 1}, today.Series[9])
		require.Equal(t, 2, today.Clicks)
		month := support.AskReport(t, user, code, "")
		require.Equal(t, 5, month.Clicks)
		require.Len(t, month.Series, 30)
		require.Equal(t, map[string]int{"Direct": 3, "example.org": 2}, month.Referrers.ByName())
	}
	require.Equal(t, 5, user.List("").Items[0].Clicks)
}

func TestStatsCountEveryKindOfPeerAsAVisitor(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Now())
	cases := []struct {
		peers    []string
		visitors int
		country  string
	}{
		{[]string{"[2001:db8:1::7]:50000", "[2001:db8:2::7]:50000"}, 2, "Unknown"},
		{[]string{"[2001:db8:1::7]:50000", "[2001:db8:1::7]:50001"}, 1, "Unknown"},
		{[]string{"[fe80::1%eth0]:50000", "[fe80::2%eth0]:50000"}, 2, "Unknown"},
		{[]string{"[2001:4860:4860::8888]:50000", "8.8.8.8:50000"}, 2, "US"},
		{[]string{"[::ffff:81.2.69.142]:50000", "81.2.69.142:50000"}, 1, "GB"},
	}
	links := support.ShortenMany(user, len(cases))
	for i, row := range cases {
		for _, peer := range row.peers {
			request, answer := httptest.NewRequest(http.MethodGet, links[i].ShortURL, nil), httptest.NewRecorder()
			request.RemoteAddr = peer
			request.Header.Set("User-Agent", harness.BrowserAgent)
			app.Server.Handler().ServeHTTP(answer, request)
			require.Equal(t, http.StatusFound, answer.Code)
		}
	}
	for i, row := range cases {
		user.AwaitClicks(links[i].Code, 2)
		report := support.AskReport(t, user, links[i].Code, "")
		require.Equal(t, row.visitors, report.Visitors, row.peers)
		require.Equal(t, map[string]int{row.country: 2}, report.Countries.ByName(), row.peers)
	}
}

func TestStatsDaysFollowTheZone(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	cases := []struct{ at, zone, day string }{
		{"2031-03-10 06:59:59", "America/Los_Angeles", "2031-03-09"}, // The end of a day of 23 hours.
		{"2031-06-10 18:14:59", "Asia/Kathmandu", "2031-06-10"},
		{"2031-06-10 18:15:00", "Asia/Kathmandu", "2031-06-11"},
		{"2031-06-10 18:30:00", "Asia/Kolkata", "2031-06-11"},
		{"2031-06-11 04:30:00", "America/Los_Angeles", "2031-06-10"},
		{"2031-11-03 07:59:59", "America/Los_Angeles", "2031-11-02"}, // The end of a day of 25 hours.
	}
	links := support.ShortenMany(user, len(cases))
	for i, row := range cases {
		app.Clock.Freeze(support.UTCInstant(t, row.at))
		support.VisitTimes(app.Client, links[i], 1)
	}
	for i, row := range cases {
		user.AwaitClicks(links[i].Code, 1)
		for offset, clicks := range map[int]int{-1: 0, 0: 1, 1: 0} {
			day := support.UTCInstant(t, row.day+" 00:00:00").AddDate(0, 0, offset).Format(time.DateOnly)
			report := support.AskReport(t, user, links[i].Code, fmt.Sprintf("from=%s&to=%s&tz=%s", day, day, row.zone))
			require.Equal(t, clicks, report.Clicks, "%v on %s", row, day)
		}
	}
}

func TestStatsVisitorsAreCountedForEachLinkAndUTCDay(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.TrustLoopback)
	links := support.ShortenMany(user, 2)
	pat := support.VisitorAt(app.Client, "203.0.113.9")
	app.Clock.Freeze(support.UTCInstant(t, "2031-06-10 23:59:59"))
	support.VisitTimes(pat, links[0], 2)
	user.AwaitClicks(links[0].Code, 2)

	app.Stop()
	app = app.Another()
	pat, user = support.VisitorAt(app.Client, "203.0.113.9"), user.On(app.Client)
	support.VisitTimes(pat, links[0], 1)
	support.VisitTimes(pat, links[1], 1)
	support.VisitTimes(pat.WithHeader("User-Agent", support.IPhoneAgent), links[0], 1)
	support.VisitTimes(support.VisitorAt(app.Client, "203.0.113.10"), links[0], 1)
	app.Clock.Advance(time.Second)
	support.VisitTimes(pat, links[0], 1)
	user.AwaitClicks(links[0].Code, 6)

	require.Equal(t, 3, support.AskReport(t, user, links[0].Code, "to=2031-06-10").Visitors, "a restart forgets nobody")
	require.Equal(t, 4, support.AskReport(t, user, links[0].Code, "").Visitors)
	require.Equal(t, 5, support.AskReport(t, user, "", "").Visitors)
}

func TestStatsBotsHeadAndPrefetchesAreNotClicks(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	bots := []string{"", "curl/8.5.0", support.SlackAgent, harness.BrowserAgent + " GTmetrix", "Mozilla/5.0 (compatible; Quokka/1.0)"}
	for _, agent := range bots {
		support.VisitTimes(app.WithHeader("User-Agent", agent), link, 1)
	}
	for name, value := range map[string]string{
		"Sec-Purpose": "prefetch;prerender", "Purpose": "prefetch", "X-Moz": "prefetch", "X-Purpose": "preview",
	} {
		support.VisitTimes(app.WithHeader(name, value), link, 1)
	}
	app.Do(http.MethodHead, "/"+link.Code, nil).ExpectRedirect(support.SomePage)
	support.VisitTimes(app.WithHeader("User-Agent", support.IPhoneAgent+" Instagram 400.0"), link, 1)
	support.AwaitFolded(app.Client, user)

	report := support.AskReport(t, user, link.Code, "")
	require.Equal(t, []int{1, 1, len(bots)}, []int{report.Clicks, report.Visitors, report.Bots})
	require.Equal(t, map[string]int{"Instagram": 1}, report.Browsers.ByName())
	require.Equal(t, 1, user.Link(link.Code).Clicks)
}

func TestStatsAFloodOfReferrersIsBoundedAndAddsUp(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Now())
	link := user.Shorten(support.SomePage)
	referredBy := func(n int) *harness.Client {
		return app.WithHeader("Referer", fmt.Sprintf("https://site%d.example/", n))
	}
	for n := range 1100 {
		support.VisitTimes(referredBy(n), link, 1)
	}
	support.VisitTimes(referredBy(7), link, 4)
	user.AwaitClicks(link.Code, 1104)

	for _, code := range []string{link.Code, ""} {
		referrers := support.AskReport(t, user, code, "").Referrers
		require.Len(t, referrers, 101)
		require.Equal(t, 5, referrers.ByName()["site7.example"], "a known referrer is still counted")
		require.Equal(t, 1000, referrers.ByName()["Other"])
		require.Equal(t, 1, support.AskReport(t, user, code, "referrer=site1000.example").Clicks,
			"blocks keep a name that the sums have no room for")
	}
	user.Delete(link.Code).Expect(http.StatusNoContent)
	require.Empty(t, support.AskReport(t, user, "", "").Referrers)
}

func TestStatsBelongToTheirTenant(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	support.VisitTimes(app.Client, link, 1)
	user.AwaitClicks(link.Code, 1)

	outsider := app.Premium("sam@example.com")
	for _, query := range []string{"", "browser=Chrome"} {
		outsider.Get(harness.LinkPath(link.Code) + "/stats?" + query).Expect(http.StatusNotFound)
		require.Zero(t, support.AskReport(t, outsider, "", query).Clicks)
		require.Equal(t, 1, support.AskReport(t, user, "", query).Clicks)
	}
	app.Get("/v1/stats").Expect(http.StatusUnauthorized)
}
