package analytics

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/visitor"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// An unfiltered report reads the sums, so neither their rows nor their bytes may follow the clicks.
func TestSumsDoNotGrowWithClicks(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(support.UTCInstant(t, "2024-12-31 12:00:00"))
	link := user.Shorten(support.SomePage)
	stored, err := app.Server.Links.Find(t.Context(), user.Actor, link.Code)
	require.NoError(t, err)

	const quarters = 1000
	folder, start := folding.New(app.Server.DB, visitor.New(), app.Server.Log), support.UTCInstant(t, "2024-01-01 00:00:00")
	profiles := []clicks.Profile{{"US", "Direct", "Desktop", "Chrome", "Windows"}, {"DE", "t.co", "Mobile", "Safari", "iOS"}}
	load := func(clicksInEach int) {
		for first := 0; first < quarters; first += 100 {
			batch := folder.NewBatch()
			for quarter := first; quarter < first+100; quarter++ {
				for n := range clicksInEach {
					at := start.Add(time.Duration(quarter*35)*clicks.Quarter + time.Duration(n)*time.Millisecond)
					batch.AddSample(stored.ID, at, &profiles[n%2], true)
				}
			}
			require.NoError(t, app.Server.DB.Write(t.Context(), batch.Store))
		}
	}
	numbers := regexp.MustCompile(`\d+`)
	measure := func(clicks int) (answers string, rows, bytes int) {
		const year = "from=2024-01-01&tz=Asia/Kolkata"
		require.Equal(t, clicks, support.AskReport(t, user, link.Code, year).Clicks)
		require.Equal(t, clicks, user.List("").Items[0].Clicks)
		for _, path := range []string{harness.LinkPath(link.Code) + "/stats?" + year, "/v1/stats?country=DE&" + year, "/v1/urls"} {
			answers += numbers.ReplaceAllString(user.Get(path).Expect(http.StatusOK).Body, "0")
		}
		for _, table := range []models.DayTable{models.LinkDays, models.WorkspaceDays} {
			var days []models.ClickDay
			require.NoError(t, app.Server.DB.Read(t.Context()).Table(string(table)).Find(&days).Error)
			for _, day := range days {
				rows, bytes = rows+1, bytes+len(day.Series)+len(day.Detail)
			}
		}
		return answers, rows, bytes
	}

	load(100)
	answers, rows, bytes := measure(100_000)
	load(900)
	laterAnswers, laterRows, laterBytes := measure(1_000_000)
	require.Equal(t, answers, laterAnswers, "only the numbers differ")
	require.Equal(t, rows, laterRows)
	require.Less(t, laterBytes, bytes*5/4)
}

func TestStatsOfTheDemoAddUp(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--no-rate-limits")
	require.Contains(t, app.MustRun("demo", "--links", "5", "--clicks", "2000"), app.URL)
	user := (&harness.User{Key: app.MustRun("key", "create", "demo@example.com")}).On(app.Client)

	year := "interval=month&from=" + time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)
	report, links := support.AskReport(t, user, "", year), user.List("").Items
	require.Equal(t, 2000, report.Clicks)
	require.Equal(t, 1000, support.AskReport(t, user, "demo", year).Clicks)
	require.Positive(t, report.Bots)
	require.Positive(t, report.Revenue.In("USD"))
	require.InDelta(t, 1500, report.Visitors, 400)
	for name, rows := range report.Breakdowns() {
		require.GreaterOrEqual(t, len(rows), 3, name)
		require.NotContains(t, rows.ByName(), "Earlier")
	}
	for _, month := range report.Series[1 : len(report.Series)-1] {
		require.Positive(t, month.Clicks, month.Start)
	}
	require.Len(t, links, 5)
	for _, link := range links {
		require.Contains(t, link.Tags, "sample")
		require.Equal(t, report.Links.ByName()[link.Code], link.Clicks)
	}
	app.Visit("demo").Expect(http.StatusFound)
}
