package analytics

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

var (
	// Havana, Santiago and Beirut change their clocks at midnight, and Lord Howe by half an hour. London's short day is inside a UTC day.
	modelZones = []string{
		"UTC", "America/Los_Angeles", "America/St_Johns", "America/Havana", "America/Santiago", "Asia/Beirut", "Asia/Kolkata",
		"Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/London",
	}
	// modelDays are when those zones changed their clocks. Being past, they never make a clean-up due.
	modelDays      = []string{"2024-03-10", "2024-03-31", "2024-04-07", "2024-09-08", "2024-09-29", "2024-10-06", "2024-10-27", "2024-11-03"}
	modelCountries = map[string]string{"8.8.8.8": "US", "2001:4860:4860::8888": "US", "81.2.69.142": "GB", "192.0.2.1": "Unknown"}
	modelCities    = map[string][2]string{"": {"Unknown", "Unknown"}, "Leeds": {"England", "Leeds"}, "York": {"England", "York"}}
	modelReferrers = map[string]string{"": "Direct", "https://t.co/x": "t.co", "android-app://com.slack/": "com.slack"}
	modelAgents    = map[string][3]string{
		harness.BrowserAgent: {"Desktop", "Chrome", "Windows"}, support.IPhoneAgent: {"Mobile", "Safari", "iOS"},
		support.LinuxAgent: {"Desktop", "Firefox", "Linux"}, support.SlackAgent: {},
	}
)

// modelVisit is one visit, remembered in full. A bot's has only the names of its link.
type modelVisit struct {
	at    time.Time
	names map[string]string
	// visitor is the same for one person, link and UTC day, and empty for a bot.
	visitor string
	// sale is what the visit brought at once, in cents.
	sale int
}

// model is a workspace whose every visit is known.
type model struct {
	*testing.T
	app    *harness.App
	user   *harness.User
	random *rand.Rand
	links  []map[string]string
	visits []modelVisit
}

func drawKey[V any](random *rand.Rand, choices map[string]V) string {
	return support.DrawOne(random, slices.Sorted(maps.Keys(choices)))
}

func TestStatsEqualASimpleModel(t *testing.T) {
	t.Parallel()
	m := &model{T: t, random: rand.New(rand.NewPCG(3, 30))}
	m.app, m.user = support.StartPremium(t, support.PlaceFlags()...)
	m.makeLinks()
	merge := func() { require.NoError(t, m.app.Server.Compactor.Merge(t.Context())) }
	for range 3 {
		merge()
		m.makeVisits()
	}
	deleteOne := func() {
		gone := m.links[0]["link"]
		m.user.Delete(gone).Expect(http.StatusNoContent)
		m.links, m.visits = m.links[1:], slices.DeleteFunc(m.visits, func(v modelVisit) bool { return v.names["link"] == gone })
	}
	erase := func() { require.NoError(t, m.app.Server.Compactor.EraseDeleted(t.Context())) }

	for _, change := range []func(){func() {}, deleteOne, erase, merge} {
		change()
		for range 90 {
			m.compare()
		}
		year := support.AskReport(t, m.user, "", "from=2024-01-01&to=2024-12-31").Links.ByName()
		for _, link := range m.user.List("").Items {
			require.Equal(t, year[link.Code], link.Clicks)
		}
	}
}

// makeLinks gives one tag and one source to so many links that their reports come from blocks, and the others to few.
func (m *model) makeLinks() {
	for i := range 40 {
		names := map[string]string{"tag": "most", "utm_source": "mail", "utm_campaign": fmt.Sprint("c", i%3)}
		if i%5 == 1 {
			names["tag"], names["utm_source"] = "few", "print"
		}
		names["link"] = support.Controlled(m.user, harness.Fields{
			"long_url": support.NumberedPage(i) + "?utm_source=" + names["utm_source"] + "&utm_campaign=" + names["utm_campaign"],
			"tags":     []string{names["tag"]}, "track_conversions": true,
		}).Code
		m.links = append(m.links, names)
	}
}

// makeVisits comes in no order of time, and mostly to a few links, so that people return and stored rows are added to.
func (m *model) makeVisits() {
	random := m.random
	for range 600 {
		at := support.UTCInstant(m.T, support.DrawOne(random, modelDays)+" 00:00:00").
			Add(time.Duration(random.IntN(4*96)-2*96) * 15 * time.Minute)
		at = at.Add(support.DrawOne(random, []time.Duration{0, -time.Millisecond, 7 * time.Minute}))
		link := support.DrawOne(random, m.links[:support.DrawOne(random, []int{3, 3, 3, len(m.links)})])
		address, agent, referrer := drawKey(random, modelCountries), drawKey(random, modelAgents), drawKey(random, modelReferrers)
		city := drawKey(random, modelCities)
		client := support.VisitorAt(m.app.Client, address).WithHeader("User-Agent", agent).WithHeader("Referer", referrer)
		if city != "" {
			client = client.WithHeader("X-Region", "England").WithHeader("X-City", city)
		}
		m.app.Clock.Freeze(at)
		visit := modelVisit{at: at, names: maps.Clone(link)}
		if machine := modelAgents[agent]; agent == support.SlackAgent {
			client.Visit(link["link"]).Expect(http.StatusFound)
		} else {
			maps.Copy(visit.names, map[string]string{
				"country": modelCountries[address], "region": modelCities[city][0], "city": modelCities[city][1],
				"referrer": modelReferrers[referrer], "device": machine[0], "browser": machine[1], "system": machine[2],
			})
			visit.visitor = fmt.Sprint(link["link"], address, agent, at.Format(time.DateOnly))
			if id := support.ClickID(m.T, client, link["link"]); random.IntN(12) == 0 {
				visit.sale = 1 + random.IntN(5000)
				support.PostSale(m.user, id, "", visit.sale, "EUR").Expect(http.StatusCreated)
			}
		}
		m.visits = append(m.visits, visit)
	}
	m.app.Clock.Freeze(support.UTCInstant(m.T, "2024-12-31 12:00:00"))
	harness.Eventually(m.T, len(m.visits), func() int {
		report := support.AskReport(m.T, m.user, "", "from=2024-01-01&interval=month")
		return report.Clicks + report.Bots
	})
}

func (m *model) compare() {
	random := m.random
	zone, err := time.LoadLocation(support.DrawOne(random, modelZones))
	require.NoError(m, err)
	from := support.UTCInstant(m.T, support.DrawOne(random, modelDays)+" 00:00:00").AddDate(0, 0, random.IntN(4)-2)
	to := from.AddDate(0, 0, support.DrawOne(random, []int{0, 0, 1, 2, 7, 29}))
	query := url.Values{"from": {from.Format(time.DateOnly)}, "to": {to.Format(time.DateOnly)}, "tz": {zone.String()}}
	wanted, example := map[string]string{}, support.DrawOne(random, m.visits)
	if random.IntN(3) == 0 {
		wanted["link"] = example.names["link"]
	}
	for range random.IntN(3) {
		filter := drawKey(random, example.names)
		if filter = support.DrawOne(random, []string{filter, filter, "tag"}); filter != "link" {
			wanted[filter] = example.names[filter]
			query.Set(filter, support.DrawOne(random, []string{wanted[filter], strings.ToUpper(wanted[filter])}))
		}
	}
	matching := slices.DeleteFunc(slices.Clone(m.visits), func(visit modelVisit) bool {
		day := visit.at.In(zone).Format(time.DateOnly)
		inside := query.Get("from") <= day && day <= query.Get("to")
		for filter, name := range wanted {
			inside = inside && visit.names[filter] == name
		}
		return !inside
	})
	interval := support.DrawOne(random, []string{"hour", "day", "week", "month"})
	m.compareReport(wanted["link"], query.Encode()+"&interval="+interval, matching, modelBuckets(from, to, zone, interval))
	if random.IntN(4) == 0 {
		m.compareLog(wanted["link"], query.Encode(), matching)
		m.compareHours(wanted["link"], query.Encode(), matching, zone)
	}
}

func (m *model) compareReport(code, query string, matching []modelVisit, buckets []support.APIPoint) {
	want, revenue := support.APIReport{Series: buckets}, 0
	counts, sales, met := map[string]map[string]int{}, map[string]map[string]int{}, map[string]bool{}
	for filter := range want.Breakdowns() {
		counts[filter], sales[filter] = map[string]int{}, map[string]int{}
	}
	count := func(key string, visitors *int) {
		if !met[key] {
			met[key] = true
			*visitors++
		}
	}
	for _, visit := range matching {
		if visit.visitor == "" {
			want.Bots++
			continue
		}
		bucket := len(buckets) - 1
		for buckets[bucket].Start.After(visit.at) {
			bucket--
		}
		want.Clicks++
		buckets[bucket].Clicks++
		count(visit.visitor, &want.Visitors)
		count(fmt.Sprint(bucket, " ", visit.visitor), &buckets[bucket].Visitors)
		want.Conversions, revenue = want.Conversions+min(visit.sale, 1), revenue+visit.sale
		for filter, name := range visit.names {
			if counts[filter][name]++; visit.sale > 0 {
				sales[filter][name] += visit.sale
			}
		}
	}

	got, asked := support.AskReport(m.T, m.user, code, query), code+"?"+query
	for i := range got.Series {
		got.Series[i].Start = got.Series[i].Start.UTC()
	}
	require.Equal(m, want,
		support.APIReport{Clicks: got.Clicks, Visitors: got.Visitors, Bots: got.Bots, Conversions: got.Conversions, Series: got.Series}, asked)
	require.Equal(m, revenue, got.Revenue.In("EUR"), asked)
	for filter, rows := range got.Breakdowns() {
		require.Equal(m, counts[filter], rows.ByName(), "%s of %s", filter, asked)
		for _, row := range rows {
			require.Equal(m, sales[filter][row.Name], row.Revenue.In("EUR"), "%s of %s", row.Name, asked)
		}
	}
}

func under(code string) string {
	if code == "" {
		return "/v1"
	}
	return harness.LinkPath(code)
}

func (m *model) compareLog(code, query string, matching []modelVisit) {
	var want, paged, exported []string
	for _, visit := range matching {
		if names := visit.names; visit.visitor != "" {
			want = append(want, fmt.Sprint(visit.at.UnixMilli(), names["link"], names["country"], names["city"], names["browser"]))
		}
	}
	clicks := readLog(m.user, under(code)+"/clicks?limit=7&"+query)
	for i, click := range clicks {
		paged = append(paged, fmt.Sprint(click.Time.UnixMilli(), click.Code, click.Country, click.City, click.Browser))
		require.False(m, click.Time.After(clicks[max(i-1, 0)].Time), query)
	}
	for _, record := range support.CSVRecords(m.T, m.user.Get(under(code)+"/clicks.csv?"+query))[1:] {
		at, err := time.Parse(time.RFC3339, record[0])
		require.NoError(m, err)
		exported = append(exported, fmt.Sprint(at.UnixMilli(), record[1], record[2], record[4], record[7]))
	}
	require.Equal(m, paged, exported, query)
	require.Equal(m, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(paged)), query)
}

func (m *model) compareHours(code, query string, matching []modelVisit, zone *time.Location) {
	want := map[string]int{}
	for _, visit := range matching {
		if local := visit.at.In(zone); visit.visitor != "" {
			want[fmt.Sprint(local.Weekday(), local.Hour())]++
		}
	}
	hours := support.CSVRecords(m.T, m.user.Get(under(code)+"/stats.csv?report=hours&"+query))[1:]
	require.Len(m, hours, 7*24)
	for _, record := range hours {
		require.Equal(m, fmt.Sprint(want[record[0]+" "+record[1]]), record[2], "%v of %s", record, query)
	}
}

// modelBuckets watches a wall clock, and starts a bucket whenever it enters a new one.
func modelBuckets(from, to time.Time, zone *time.Location, interval string) (buckets []support.APIPoint) {
	for at := from.Add(-support.OneDay); at.Before(to.Add(2 * support.OneDay)); at = at.Add(15 * time.Minute) {
		local := at.In(zone)
		if day := local.Format(time.DateOnly); day < from.Format(time.DateOnly) || day > to.Format(time.DateOnly) {
			continue
		}
		newDay := local.Day() != local.Add(-time.Second).Day()
		if len(buckets) == 0 || map[string]bool{
			"hour": newDay || at.Sub(buckets[len(buckets)-1].Start) == time.Hour, "day": newDay,
			"week": newDay && local.Weekday() == time.Monday, "month": newDay && local.Day() == 1,
		}[interval] {
			buckets = append(buckets, support.APIPoint{Start: at})
		}
	}
	return buckets
}
