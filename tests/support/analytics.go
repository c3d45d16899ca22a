package support

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// User agents of a phone, a desktop and a bot.
const (
	IPhoneAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) " +
		"AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1"
	LinuxAgent = "Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0"
	SlackAgent = "Slackbot-LinkExpanding 1.0"
)

// APIReport is a report as the API gives it.
type APIReport struct {
	Clicks, Visitors, Bots, Conversions                     int
	Revenue                                                 APIRevenue
	Series                                                  []APIPoint
	Countries, Referrers, Devices, Browsers, Systems, Links APIRows
	Destinations, Sources, Regions, Cities, Tags, Domains   APIRows
	UTMSources                                              APIRows `json:"utm_sources"`
	UTMMediums                                              APIRows `json:"utm_mediums"`
	UTMCampaigns                                            APIRows `json:"utm_campaigns"`
}

// APIRevenue is an amount for each currency.
type APIRevenue []struct {
	Currency string
	Amount   int
}

// In is the amount in one currency.
func (r APIRevenue) In(currency string) int {
	for _, revenue := range r {
		if revenue.Currency == currency {
			return revenue.Amount
		}
	}
	return 0
}

// APIPoint is one bucket of a report's series.
type APIPoint struct {
	Start            time.Time
	Clicks, Visitors int
}

// APIRows is one breakdown of a report.
type APIRows []struct {
	Name    string
	Clicks  int
	Revenue APIRevenue
}

// ByName gives each name's clicks.
func (rows APIRows) ByName() map[string]int {
	clicks := map[string]int{}
	for _, row := range rows {
		clicks[row.Name] += row.Clicks
	}
	return clicks
}

// Breakdowns names each by its filter.
func (r APIReport) Breakdowns() map[string]APIRows {
	return map[string]APIRows{
		"country": r.Countries, "referrer": r.Referrers, "device": r.Devices, "browser": r.Browsers, "system": r.Systems, "link": r.Links,
		"region": r.Regions, "city": r.Cities, "tag": r.Tags, "utm_source": r.UTMSources, "utm_campaign": r.UTMCampaigns,
	}
}

// AskReport reads a link's report, or with no code the workspace's, and requires that its parts add up.
func AskReport(t *testing.T, user *harness.User, code, query string) (report APIReport) {
	t.Helper()
	path := "/v1/stats?" + query
	if code != "" {
		path = harness.LinkPath(code) + "/stats?" + query
	}
	user.Get(path).Expect(http.StatusOK).Decode(&report)
	sum := 0
	for _, point := range report.Series {
		sum += point.Clicks
		require.Equal(t, point.Clicks > 0, point.Visitors > 0, "the visitors at %s of %s", point.Start, path)
	}
	require.Equal(t, report.Clicks, sum, "the series of %s", path)
	breakdowns := report.Breakdowns()
	breakdowns["destination"], breakdowns["source"] = report.Destinations, report.Sources
	breakdowns["domain"], breakdowns["utm_medium"] = report.Domains, report.UTMMediums
	delete(breakdowns, "tag")
	for name, rows := range breakdowns {
		sum = 0
		for _, row := range rows {
			sum += row.Clicks
		}
		require.Equal(t, report.Clicks, sum, "the breakdown by %s of %s", name, path)
	}
	return report
}

// VisitorAt is a visitor behind a proxy on loopback.
func VisitorAt(client *harness.Client, address string) *harness.Client {
	return client.WithHeader("X-Forwarded-For", address)
}

// VisitTimes follows a link several times.
func VisitTimes(client *harness.Client, link harness.Link, times int) {
	for range times {
		client.Visit(link.Code).ExpectRedirect(link.LongURL)
	}
}

// UTCInstant parses a time such as "2026-01-02 15:04:05".
func UTCInstant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.DateTime, text)
	require.NoError(t, err)
	return at
}

// ShareURL is the address in an answer to sharing a link's statistics.
func ShareURL(response *harness.Response) string {
	var share struct{ URL string }
	response.Decode(&share)
	return share.URL
}

// AwaitFolded waits for a click of its own on a node. The journal is folded in order, so every earlier
// click has then been counted too, and a test can say that one was not.
func AwaitFolded(node *harness.Client, user *harness.User) {
	marker := user.Create(harness.Fields{"long_url": SomePage, "title": "Marker"}).Expect(http.StatusCreated).Link()
	node.Visit(marker.Code).ExpectRedirect(SomePage)
	user.AwaitClicks(marker.Code, 1)
}
