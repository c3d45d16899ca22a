package analytics

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

var (
	// Havana, Santiago and Beirut change their clocks at midnight, and Lord Howe by half an hour.
	modelZones = []string{
		"UTC", "America/Los_Angeles", "America/St_Johns", "America/Havana", "America/Santiago", "Asia/Beirut", "Asia/Kolkata",
		"Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Kiritimati", "Pacific/Pago_Pago",
	}
	// modelDays are when those zones changed their clocks. Being past, they never make a clean-up due.
	modelDays      = []string{"2024-03-10", "2024-03-31", "2024-04-07", "2024-09-08", "2024-09-29", "2024-10-06", "2024-10-27", "2024-11-03"}
	modelCountries = map[string]string{
		"8.8.8.8": "US", "2001:4860:4860::8888": "US", "81.2.69.142": "GB", "133.11.0.1": "JP", "192.0.2.1": "Unknown",
	}
	modelReferrers = map[string]string{"": "Direct", "https://t.co/x": "t.co", "android-app://com.slack/": "com.slack"}
	modelAgents    = map[string][3]string{
		harness.BrowserAgent: {"Desktop", "Chrome", "Windows"}, support.IPhoneAgent: {"Mobile", "Safari", "iOS"},
		support.LinuxAgent: {"Desktop", "Firefox", "Linux"}, support.SlackAgent: {},
	}
)

// modelVisit is one visit, remembered in full. A bot's has only the name of its link.
type modelVisit struct {
	at         time.Time
	names      map[string]string
	bot, first bool
}

func drawKey[V any](random *rand.Rand, choices map[string]V) string {
	return support.DrawOne(random, slices.Sorted(maps.Keys(choices)))
}

func TestStatsEqualASimpleModel(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.TrustLoopback)
	random, links := rand.New(rand.NewPCG(3, 30)), support.ShortenMany(user, 3)
	visits := makeModelVisits(t, app, user, random, links)

	for range 2 {
		for range 150 {
			compareWithModel(t, user, random, visits, support.DrawOne(random, append(support.CodesOf(links), "")))
		}
		year := support.AskReport(t, user, "", "from=2024-01-01&to=2024-12-31").Links.ByName()
		require.Len(t, year, len(links))
		for _, link := range user.List("").Items {
			require.Equal(t, year[link.Code], link.Clicks)
		}
		user.Delete(links[0].Code).Expect(http.StatusNoContent)
		visits = slices.DeleteFunc(visits, func(v modelVisit) bool { return v.names["link"] == links[0].Code })
		links = links[1:]
	}
}

// makeModelVisits comes in no order of time, and over several folds, so that stored rows are added to.
func makeModelVisits(t *testing.T, app *harness.App, user *harness.User, random *rand.Rand, links []harness.Link) (visits []modelVisit) {
	t.Helper()
	seen, clicks := map[[4]string]bool{}, map[string]int{}
	for range 3 {
		for range 600 {
			at := support.UTCInstant(t, support.DrawOne(random, modelDays)+" 00:00:00").Add(time.Duration(random.IntN(4*96)-2*96) * 15 * time.Minute)
			at = at.Add(support.DrawOne(random, []time.Duration{0, -time.Millisecond, 7 * time.Minute}))
			link, address, agent, referrer := support.DrawOne(random, links), drawKey(random, modelCountries),
				drawKey(random, modelAgents), drawKey(random, modelReferrers)
			app.Clock.Freeze(at)
			support.VisitTimes(support.VisitorAt(app.Client, address).WithHeader("User-Agent", agent).WithHeader("Referer", referrer), link, 1)

			visit := modelVisit{at: at, bot: agent == support.SlackAgent, names: map[string]string{"link": link.Code}}
			if who, machine := [4]string{link.Code, address, agent, at.Format(time.DateOnly)}, modelAgents[agent]; !visit.bot {
				maps.Copy(visit.names, map[string]string{
					"country": modelCountries[address], "referrer": modelReferrers[referrer],
					"device": machine[0], "browser": machine[1], "system": machine[2],
				})
				visit.first, seen[who] = !seen[who], true
				clicks[link.Code]++
			}
			visits = append(visits, visit)
		}
		app.Clock.Freeze(support.UTCInstant(t, "2024-12-31 12:00:00"))
		harness.Eventually(t, len(visits), func() int {
			report := support.AskReport(t, user, "", "from=2024-01-01&interval=month")
			return report.Clicks + report.Bots
		})
	}
	for code, count := range clicks {
		require.Equal(t, count, user.Link(code).Clicks)
	}
	return visits
}

func compareWithModel(t *testing.T, user *harness.User, random *rand.Rand, visits []modelVisit, code string) {
	t.Helper()
	zone, err := time.LoadLocation(support.DrawOne(random, modelZones))
	require.NoError(t, err)
	from := support.UTCInstant(t, support.DrawOne(random, modelDays)+" 00:00:00").AddDate(0, 0, random.IntN(4)-2)
	to, interval := from.AddDate(0, 0, support.DrawOne(random, []int{0, 0, 1, 2, 7, 29})),
		support.DrawOne(random, []string{"hour", "day", "week", "month"})
	query := url.Values{"from": {from.Format(time.DateOnly)}, "to": {to.Format(time.DateOnly)}, "tz": {zone.String()}, "interval": {interval}}
	wanted, example := map[string]string{"link": code}, support.DrawOne(random, visits)
	for range random.IntN(3) {
		filter := support.DrawOne(random, []string{"country", "referrer", "device", "browser", "system"})
		wanted[filter] = example.names[filter]
		query.Set(filter, wanted[filter])
	}

	want := support.APIReport{Series: modelBuckets(from, to, zone, interval)}
	counts := map[string]map[string]int{"link": {}, "country": {}, "referrer": {}, "device": {}, "browser": {}, "system": {}}
	for _, visit := range visits {
		day := visit.at.In(zone).Format(time.DateOnly)
		inside := query.Get("from") <= day && day <= query.Get("to")
		for filter, name := range wanted {
			inside = inside && visit.names[filter] == cmp.Or(name, visit.names[filter])
		}
		switch {
		case inside && visit.bot:
			want.Bots++
		case inside:
			countVisit(&want, visit, counts)
		}
	}

	got, asked := support.AskReport(t, user, code, query.Encode()), code+"?"+query.Encode()
	for i := range got.Series {
		got.Series[i].Start = got.Series[i].Start.UTC()
	}
	require.Equal(t, want, support.APIReport{Clicks: got.Clicks, Visitors: got.Visitors, Bots: got.Bots, Series: got.Series}, asked)
	for filter, rows := range got.Breakdowns() {
		require.Equal(t, counts[filter], rows.ByName(), "%s of %s", filter, asked)
	}
}

func countVisit(r *support.APIReport, click modelVisit, counts map[string]map[string]int) {
	r.Clicks++
	if click.first {
		r.Visitors++
	}
	bucket := len(r.Series) - 1
	for r.Series[bucket].Start.After(click.at) {
		bucket--
	}
	r.Series[bucket].Clicks++
	for filter, name := range click.names {
		counts[filter][name]++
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
