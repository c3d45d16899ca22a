package analytics

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// campaigns has "mail" with 3 clicks and a sale, "post" with 2 and "plain" with 1. The first two are the spring campaign.
type campaigns struct {
	*harness.App
	support.Team
	session           *harness.Session
	host              string
	mail, post, plain harness.Link
}

func startCampaigns(t *testing.T) campaigns {
	t.Helper()
	app := harness.Start(t, append(support.PlaceFlags(), "--no-rate-limits")...)
	app.Clock.Freeze(time.Date(2031, 3, 31, 20, 0, 0, 0, time.UTC))
	c := campaigns{App: app, Team: support.NewTeam(t, app, ""), host: strings.TrimPrefix(app.URL, "http://")}
	c.mail = tracked(c.Owner, "mail", harness.Fields{
		"long_url": "https://example.com/secret?utm_source=News%20letter&utm_medium=email&utm_campaign=Spring",
		"title":    "Private title", "tags": []string{"client-a", "Other"},
	})
	c.post = tracked(c.Owner, "post", harness.Fields{
		"long_url": "https://example.com/secret?utm_source=social&utm_campaign=spring", "tags": []string{"Client-A"},
	})
	c.plain = c.Owner.Alias("plain", support.SomePage)
	munich, austin := support.VisitorIn(app.Client, "DE", "Bavaria", "Munich"), support.VisitorIn(app.Client, "US", "Texas", "Austin")
	support.PostSale(c.Owner, support.ClickID(t, munich, "mail"), "1", 1250, "EUR").Expect(http.StatusCreated)
	for _, code := range []string{"mail", "mail", "post", "post", "plain"} {
		austin.Visit(code)
	}
	c.Owner.AwaitClicks("plain", 1)
	c.session = app.SignIn(c.Owner)
	return c
}

func TestLinksAreRankedAndFilteredByWhatTheyHaveNow(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	report := support.AskReport(t, c.Owner, "", "")
	require.Equal(t, map[string]int{"client-a": 5, "Other": 3}, report.Tags.ByName())
	require.Equal(t, map[string]int{"Spring": 5, "(none)": 1}, report.UTMCampaigns.ByName())
	require.Equal(t, map[string]int{"News letter": 3, "social": 2, "(none)": 1}, report.UTMSources.ByName())
	require.Equal(t, map[string]int{"email": 3, "(none)": 3}, report.UTMMediums.ByName())
	require.Equal(t, map[string]int{c.host: 6}, report.Domains.ByName())
	for query, want := range map[string]int{
		"tag=CLIENT-A": 5, "tag=other": 3, "tag=nothing": 0, "utm_campaign=(none)": 1, "utm_campaign=spring&utm_medium=(none)": 2,
		"utm_source=news+letter&city=Austin": 2, "domain=" + c.host: 6, "domain=else.example": 0,
	} {
		require.Equal(t, want, support.AskReport(t, c.Owner, "", query).Clicks, query)
	}
	require.Zero(t, support.AskReport(t, c.Owner, "plain", "tag=client-a").Clicks)
	require.Zero(t, support.AskReport(t, c.Premium("sam@example.com"), "", "tag=client-a").Clicks)
	require.Equal(t, 1, c.session.Get("/app/analytics").HTML().Find(`#tags a.rank[href*="tag=Other"]`).Length(), "a tag may be called Other")

	c.Owner.Edit("plain", harness.Fields{"tags": []string{"client-a"}, "utm": harness.Fields{"campaign": "spring"}}).Expect(http.StatusOK)
	require.Equal(t, 6, support.AskReport(t, c.Owner, "", "tag=client-a&utm_campaign=spring").Clicks)
}

func TestOneNameOnTwoDomainsIsTwoRowsThatCanBeToldApart(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	support.AliasOn(user, support.CustomHost, "menu", support.SomePage)
	support.Controlled(user, harness.Fields{"long_url": support.SomePage, "custom_alias": "menu", "title": "Café"})
	support.VisitorOf(app, support.CustomHost).Visit("menu")
	support.VisitorOf(app, support.CustomHost).Visit("menu")
	app.Visit("menu")
	user.AwaitClicks("menu", 1)

	host, session := strings.TrimPrefix(app.URL, "http://"), app.SignIn(user)
	page := session.Get("/app/analytics").HTML()
	require.Equal(t, []string{support.CustomHost + "/menu", host + "/menu", "Café"},
		support.Shown(page, "#links .rank-name, #links .rank-title"))
	require.Equal(t, []string{support.CustomHost, host}, support.Shown(page, "#domains .rank-name"))
	require.Equal(t, "\ufefflink,clicks,title,domain\nmenu,2,,"+support.CustomHost+"\nmenu,1,Café,"+host+"\n",
		session.Get(page.Find(`#exports [href*="report=links"]`).AttrOr("href", "")).Body)
	require.Equal(t, 2, support.AskReport(t, user, "", "domain="+strings.ToUpper(support.CustomHost)).Clicks)
	require.Equal(t, 2, support.AskReport(t, user, "menu", "domain="+support.CustomHost).Clicks)
}

func TestAnUnknownFilterIsNamed(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	const query = "?campaign=spring&tag=client-a&tag=other&a%0D%0Ab=1&tz=UTC"
	for _, path := range []string{"/v1/stats", "/v1/clicks", "/v1/urls/mail/stats", "/v1/urls/mail/clicks"} {
		require.Contains(t, c.Owner.Get(path+query).Body, `"ignored":["a\r\nb","campaign","tag"]`)
		require.Contains(t, c.Owner.Get(path).Body, `"ignored":[]`)
		require.Equal(t, "a%0D%0Ab, campaign, tag", c.Owner.Get(path+".csv"+query).Expect(http.StatusOK).Header.Get("Terse-Ignored"))
	}
	for _, path := range []string{"/app/analytics", "/app/analytics/clicks", support.LinkPage(c.mail)} {
		page := c.session.Get(path + "?campaign=spring&range=fortnight").Expect(http.StatusOK).HTML()
		require.Contains(t, page.Find("#ignored").Text(), "“campaign” and “range”")
		require.Zero(t, c.session.Get(path+"?tag=&range=7d").HTML().Find("#ignored").Length())
	}
}

func TestFiltersReachTheLiveViewTheLogAndTheExports(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	page := c.session.Get("/app/analytics?utm_campaign=spring&city=Austin&range=today").HTML()
	require.Equal(t, []string{"/post", "/post", "/mail", "/mail"}, support.Shown(page, ".latest strong"))
	require.Equal(t, 4, c.session.Get(page.Find("#click-log").AttrOr("href", "")).HTML().Find("#log li").Length())
	series := support.CSVRecords(t, c.session.Get(page.Find("#exports a").AttrOr("href", "")))
	require.Len(t, series[1:], page.Find(".chart-point").Length(), "hours that have not come are in neither")
	require.Equal(t, []string{"2031-03-31T20:00:00Z", "4", "2", "0"}, series[len(series)-1])

	poll := page.Find("#latest").AttrOr("data-poll", "")
	id := support.ClickID(t, c.Client, "post")
	c.Owner.AwaitClicks("post", 3)
	news := c.session.Get(poll).Expect(http.StatusOK).HTML()
	require.Equal(t, 4, news.Find("li").Length())
	poll = news.Find("#latest").AttrOr("data-poll", "")
	c.session.Get(poll).Expect(http.StatusNoContent)
	support.PostSale(c.Owner, id, "2", 1, "EUR")
	c.session.Get(poll).Expect(http.StatusOK)
}

func TestAVisitorWhoReturnsCountsUnderEachFilterAndInEachZonesDay(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	app.Clock.Freeze(support.UTCInstant(t, "2024-06-02 03:00:00"))
	app.Visit(link.Code)
	app.Clock.Advance(12 * time.Hour)
	app.WithHeader("Referer", "https://t.co/").Visit(link.Code)
	user.AwaitClicks(link.Code, 2)
	for _, query := range []string{"referrer=t.co", "from=2024-06-02&tz=America/Los_Angeles"} {
		report := support.AskReport(t, user, "", query)
		require.Equal(t, []int{1, 1}, []int{report.Clicks, report.Visitors}, query)
	}
	require.Equal(t, 1, support.AskReport(t, user, "", "").Visitors)
}

func TestCalendarRangesFollowTheViewersDate(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	for query, want := range map[string]string{
		"this-month": "1 Mar 2031 – 31 Mar 2031", "last-month": "1 Feb 2031 – 28 Feb 2031", "this-year": "1 Jan 2031 – 31 Mar 2031",
		"this-month&tz=Asia/Tokyo": "1 Apr 2031 · ", "last-month&tz=Asia/Tokyo": "1 Mar 2031 – 31 Mar 2031",
	} {
		require.Contains(t, c.session.Get("/app/analytics?range="+query).HTML().Find(".chart figcaption").Text(), want, query)
	}
}

func TestUpToFiveSubjectsAreComparedUnderThePagesFilters(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	page := c.session.Get("/app/analytics?range=7d&city=Austin").HTML()
	compare := func(subject string) {
		page = c.session.Get(page.Find(`[data-view="compare:`+subject+`"]`).AttrOr("href", "/app/none")).Expect(http.StatusOK).HTML()
	}
	for _, subject := range []string{fmt.Sprint("link:", c.plain.ID), "tag:Other", "utm_campaign:Spring"} {
		compare(subject)
	}
	require.Equal(t, "Mon 31 Mar: Link /plain 1 click, Tag Other 2 clicks, Campaign Spring 4 clicks",
		page.Find(".chart-point").Last().AttrOr("aria-label", ""))
	series := support.CSVRecords(t, c.session.Get(page.Find("#exports a").AttrOr("href", "")))
	require.Equal(t, [][]string{{"Link /plain", "Tag Other", "Campaign Spring"}, {"1", "2", "4"}}, [][]string{series[0][4:], series[7][4:]})

	compare("tag:client-a")
	compare("utm_source:social")
	require.Equal(t, 5, page.Find("a.compare").Length(), "a sixth is not offered")
	c.session.Get(page.Find("#analytics").AttrOr("data-href", "") + "&compare=tag:sixth").Expect(http.StatusUnprocessableEntity)
	compare("tag:Other")
	require.Equal(t, []string{"/plain", "Spring", "client-a", "social"}, support.Shown(page, "#legend strong"))

	theirs := c.SignIn(c.Premium("sam@example.com")).Get(fmt.Sprint("/app/analytics?compare=link:", c.plain.ID)).HTML()
	require.Equal(t, "Mon 31 Mar: Link not found 0 clicks", theirs.Find(".chart-point").Last().AttrOr("aria-label", ""))
}

func TestEveryUTMValueThatIsRankedCanBeFilteredBy(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	for _, value := range []string{strings.Repeat("u", 600), "two%0Alines", "nul%00", "latin%E9"} {
		link := user.Shorten("https://example.com/?utm_campaign=" + value)
		app.Visit(link.Code)
		user.AwaitClicks(link.Code, 1)
	}
	campaigns := support.AskReport(t, user, "", "").UTMCampaigns
	require.Len(t, campaigns, 4)
	for _, row := range campaigns {
		require.Equal(t, 1, support.AskReport(t, user, "", "utm_campaign="+url.QueryEscape(row.Name)).Clicks, row.Name)
	}
}

func TestComparedLinesChartConversionsToo(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	const export = "/app/analytics/export?report=series&chart=conversions&compare=tag:other&compare=utm_source:social"
	file := c.session.Get(export).Expect(http.StatusOK).Body
	require.Regexp(t, `,revenue_eur,Tag other,UTM source social\n(?s).*,1,12.50,1,0\n$`, file)
}
