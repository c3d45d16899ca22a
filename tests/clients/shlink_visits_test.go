package clients

import (
	"fmt"
	"image/gif"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestShlinkListsVisitsWithOnlyWhatIsKnown(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t, support.PlaceFlags()...)
	noon := time.Now().UTC().Truncate(support.OneDay).Add(12 * time.Hour)
	app.Clock.Freeze(noon.Add(time.Minute))
	link := shlink.create(fields{"customSlug": "go", "tags": []string{"a/b"}})
	shlink.create(fields{"customSlug": "other"})
	app.WithHeader("User-Agent", support.SlackAgent).Visit("go")
	app.Visit("other")
	app.Clock.Advance(time.Minute)
	support.VisitorIn(app.Client, "DE", "Bavaria", "Munich").WithHeader("User-Agent", support.IPhoneAgent).
		WithHeader("Referer", "https://news.example.com/story?id=1").Visit("go")
	user.AwaitClicks("go", 1)

	want := []visit{
		{
			Referer: "news.example.com", UserAgent: "Safari (iPhone)", VisitedURL: link.ShortURL, Date: noon.Add(2 * time.Minute),
			VisitLocation: fields{"countryCode": "DE", "countryName": "Germany", "regionName": "Bavaria", "cityName": "Munich", "isEmpty": false},
		},
		{
			PotentialBot: true, VisitedURL: link.ShortURL, Date: noon,
			VisitLocation: fields{"countryCode": "", "countryName": "", "regionName": "", "cityName": "", "isEmpty": true},
		},
	}
	inUTC := func(path string) []visit {
		visits := shlink.visits(path).Data
		for i := range visits {
			visits[i].Date = visits[i].Date.UTC()
		}
		return visits
	}
	require.Equal(t, want, inUTC("/short-urls/go/visits"))
	require.Equal(t, want, inUTC("/tags/a/b/visits?domain=DEFAULT"))
	require.Equal(t, want[:1], inUTC("/short-urls/go/visits?excludeBots=true"))
	require.Len(t, inUTC("/visits/non-orphan"), 3)
	require.Len(t, inUTC("/domains/DEFAULT/visits?excludeBots=true"), 2)
	require.Empty(t, inUTC("/visits/non-orphan?domain=other.example.org"))
	require.JSONEq(t, `{"visits": {"nonOrphanVisits": {"total": 3, "nonBots": 2, "bots": 1},
		"orphanVisits": {"total": 0, "nonBots": 0, "bots": 0}}}`, shlink.get("/visits").Body)

	app.Visit("missing").Expect(http.StatusNotFound)
	require.Equal(t, listOf[visit]{Data: []visit{}, Pagination: pagination{1, 1, 1, 0, 0}}, shlink.visits("/visits/orphan"))
	requireInvalid(t, shlink.get("/visits/orphan?type=other"), "type")
	require.Equal(t, "c", refused(t, shlink.get("/tags/c/visits"), http.StatusNotFound, "tag-not-found")["tag"])
	refused(t, shlink.get("/domains/other.example.org/visits"), http.StatusNotFound, "domain-not-found")
}

func TestShlinksPagesOfVisitsAddUpToTheWholeList(t *testing.T) {
	t.Parallel()
	_, user, shlink := startShlinkAPI(t)
	user.Alias("a", support.SomePage)
	user.Alias("b", support.SomePage)
	random, start := rand.New(rand.NewPCG(1, 2)), time.Now().UTC().Truncate(support.OneDay).Add(-5*support.OneDay)
	log := "click_id,click_time,shorturl,referrer,user_agent\n"
	const count = 5200 // More than one read's worth.
	for id := range count {
		at := start.Add(time.Duration(random.IntN(400)) * 15 * time.Minute) // Many share a second.
		log += fmt.Sprintf("%d,%s,%s,https://r%d.example.com/,%q\n", id+1, at.Format(time.DateTime), []string{"a", "b"}[random.IntN(2)],
			random.IntN(50), []string{harness.BrowserAgent, support.LinuxAgent, support.SlackAgent}[random.IntN(3)])
	}
	require.Equal(t, count, support.ImportFile(t, user, log).Created)
	// Holding so many against the description would take most of the time.
	visitsAt := func(path string) listOf[visit] {
		return decoded[struct{ Visits listOf[visit] }](shlink.client.Get("/rest/v3" + path)).Visits
	}
	require.Len(t, visitsAt("/visits/non-orphan").Data, count)

	from, until := start.Add(30*time.Hour), start.Add(71*time.Hour)
	period := url.Values{"startDate": {from.Format(time.RFC3339)}, "endDate": {until.Format(time.RFC3339)}}.Encode()
	for _, path := range []string{"/visits/non-orphan?", "/visits/non-orphan?excludeBots=true", "/short-urls/a/visits?" + period} {
		whole := visitsAt(path)
		require.Len(t, whole.Data, whole.Pagination.TotalItems, path)
		require.True(t, slices.IsSortedFunc(whole.Data, func(a, b visit) int { return b.Date.Compare(a.Date) }), path)
		var joined []visit
		for page, pages := 1, 1; page <= pages; page++ {
			part := visitsAt(fmt.Sprintf("%s&itemsPerPage=317&page=%d", path, page))
			joined, pages = append(joined, part.Data...), part.Pagination.PagesCount
			require.Equal(t, len(whole.Data), part.Pagination.TotalItems, path)
		}
		require.True(t, assert.ObjectsAreEqual(whole.Data, joined), path)
	}
	within := visitsAt("/visits/non-orphan?" + period).Data
	require.True(t, within[0].Date.Equal(until) && within[len(within)-1].Date.Equal(from), "both ends are included")
}

func TestShlinkDeletesALinksVisitsAndNoOthers(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	cleared, kept := user.Alias("cleared", support.SomePage), user.Alias("kept", support.SomePage)
	for range 2 {
		app.Clock.Advance(support.OneDay)
		app.WithHeader("User-Agent", support.SlackAgent).Visit("cleared")
		support.VisitTimes(app.Client, cleared, 2)
		support.VisitTimes(app.Client, kept, 1)
	}
	user.AwaitClicks("kept", 2)
	require.JSONEq(t, `{"deletedVisits": 6}`, shlink.do(http.MethodDelete, "/short-urls/cleared/visits", nil).Body)
	require.Zero(t, user.Link("cleared").Clicks)
	require.Empty(t, shlink.visits("/short-urls/cleared/visits").Data)
	require.Len(t, shlink.visits("/visits/non-orphan").Data, 2)
	report := support.AskReport(t, user, "", "")
	require.Equal(t, []int{2, 0}, []int{report.Clicks, report.Bots})

	support.VisitTimes(app.Client, cleared, 2)
	user.AwaitClicks("cleared", 2)
	require.Equal(t, 1, support.AskReport(t, user, "cleared", "").Visitors, "today's visitor is new again")
	require.Len(t, shlink.visits("/short-urls/cleared/visits").Data, 2)
	app.MustRun("doctor")
}

func TestShlinksTrackingPixelCountsAVisit(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	user.Alias("mail", support.SomePage)
	pixel := shlink.description.Check(http.MethodGet, "/mail/track", app.Get("/mail/track")).Expect(http.StatusOK)
	size, err := gif.DecodeConfig(strings.NewReader(pixel.Body))
	require.NoError(t, err)
	require.Equal(t, []any{1, 1, "no-store"}, []any{size.Width, size.Height, pixel.Header.Get("Cache-Control")})

	user.Alias("own", support.SomePage)
	user.Alias("own/track", support.NumberedPage(1))
	app.Get("/own/track").ExpectRedirect(support.NumberedPage(1))
	support.Controlled(user, fields{"custom_alias": "docs", "forward_path": true})
	app.Get("/docs/track").ExpectRedirect(support.SomePage + "/track")
	locked := support.Controlled(user, fields{"password": "open sesame"})
	for _, path := range []string{"/missing/track", "/track", "/" + locked.Code + "/track", "/mail/track/track", "/mail+/track"} {
		app.Get(path).Expect(http.StatusNotFound)
	}
	once := support.Controlled(user, fields{"max_clicks": 1})
	require.Equal(t, pixel.Body, app.Get("/"+once.Code+"/track").Body)
	app.Visit(once.Code).ExpectRedirect(once.LongURL)
	support.AwaitFolded(app.Client, user)
	require.Equal(t, map[string]int{"Pixel": 1}, support.AskReport(t, user, "mail", "").Sources.ByName())
}
