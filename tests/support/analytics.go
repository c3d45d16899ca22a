package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

const (
	trustLoopback = "--trusted-proxies=127.0.0.0/8"
	iPhoneAgent   = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1"
	linuxAgent    = "Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0"
	slackAgent    = "Slackbot-LinkExpanding 1.0"
)

// apiReport is a report as the API gives it.
type apiReport struct {
	Clicks, Visitors, Bots                                  int
	Series                                                  []apiPoint
	Countries, Referrers, Devices, Browsers, Systems, Links apiRows
	Destinations, Sources                                   apiRows
}

type apiPoint struct {
	Start  time.Time
	Clicks int
}

type apiRows []struct {
	Name   string
	Clicks int
}

func (rows apiRows) byName() map[string]int {
	clicks := map[string]int{}
	for _, row := range rows {
		clicks[row.Name] += row.Clicks
	}
	return clicks
}

// breakdowns names each by its filter.
func (r apiReport) breakdowns() map[string]apiRows {
	return map[string]apiRows{
		"country": r.Countries, "referrer": r.Referrers, "device": r.Devices, "browser": r.Browsers, "system": r.Systems, "link": r.Links,
	}
}

// askReport reads a link's report, or with no code the workspace's, and requires that its parts add up.
func askReport(t *testing.T, user *harness.User, code, query string) (report apiReport) {
	t.Helper()
	path := "/v1/stats?" + query
	if code != "" {
		path = harness.LinkPath(code) + "/stats?" + query
	}
	user.Get(path).Expect(http.StatusOK).Decode(&report)
	sum := 0
	for _, point := range report.Series {
		sum += point.Clicks
	}
	require.Equal(t, report.Clicks, sum, "the series of %s", path)
	breakdowns := report.breakdowns()
	breakdowns["destination"], breakdowns["source"] = report.Destinations, report.Sources
	for name, rows := range breakdowns {
		sum = 0
		for _, row := range rows {
			sum += row.Clicks
		}
		require.Equal(t, report.Clicks, sum, "the breakdown by %s of %s", name, path)
	}
	return report
}

// visitorAt is a visitor behind a proxy on loopback.
func visitorAt(client *harness.Client, address string) *harness.Client {
	return client.WithHeader("X-Forwarded-For", address)
}

func visitTimes(client *harness.Client, link harness.Link, times int) {
	for range times {
		client.Visit(link.Code).ExpectRedirect(link.LongURL)
	}
}

func utcInstant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.DateTime, text)
	require.NoError(t, err)
	return at
}
