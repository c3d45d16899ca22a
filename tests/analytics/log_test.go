package analytics

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

type loggedClick struct {
	Time                                                                                time.Time
	Code, Country, Region, City, Referrer, Device, Browser, System, Destination, Source string
}

type logPage struct {
	Items      []loggedClick
	NextCursor string `json:"next_cursor"`
	Ignored    []string
}

// readLog follows every page.
func readLog(user *harness.User, path string) (all []loggedClick) {
	for cursor, more := "", true; more; more = cursor != "" {
		var page logPage
		user.Get(path + "&cursor=" + url.QueryEscape(cursor)).Expect(http.StatusOK).Decode(&page)
		all, cursor = append(all, page.Items...), page.NextCursor
	}
	return all
}

func TestTheLogGivesEachClickInFullAndOnlyToItsTenant(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.PlaceFlags()...)
	at := time.Now().UTC().Truncate(time.Millisecond)
	app.Clock.Freeze(at)
	support.Controlled(user, harness.Fields{"long_url": support.SomePage, "custom_alias": "-sale", "title": "=1+1"})
	app.WithHeader("User-Agent", support.SlackAgent).Visit("-sale")
	support.VisitorIn(app.Client, "DE", "Bavaria", "München").WithHeader("Referer", "https://t.co/x").Visit("-sale?qr=1")
	user.AwaitClicks("-sale", 1)

	want := []loggedClick{{at, "-sale", "DE", "Bavaria", "München", "t.co", "Desktop", "Chrome", "Windows", "Default", "QR code"}}
	require.Equal(t, want, readLog(user, "/v1/clicks?"))
	require.Equal(t, want, readLog(user, "/v1/urls/-sale/clicks?city=MÜNCHEN"))
	require.Equal(t, [][]string{
		strings.Fields("time code country region city referrer device browser system destination source domain title"),
		{
			at.Format("2006-01-02T15:04:05.000Z"), "'-sale", "DE", "Bavaria", "München", "t.co", "Desktop", "Chrome", "Windows", "Default",
			"QR code", strings.TrimPrefix(app.URL, "http://"), "'=1+1",
		},
	}, support.CSVRecords(t, user.Get("/v1/clicks.csv")))
	for _, query := range []string{"cursor=x", "cursor=-1-0x", "cursor=7fffffffffffffff-0", "cursor=1--1", "limit=201", "from=x", "tag=%00"} {
		user.Get("/v1/clicks?"+query).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
	user.Get("/v1/clicks.csv?tag=%00").ExpectProblem(http.StatusUnprocessableEntity, "invalid")

	outsider := app.Premium("sam@example.com")
	require.Empty(t, readLog(outsider, "/v1/clicks?"))
	require.Len(t, support.CSVRecords(t, outsider.Get("/v1/clicks.csv")), 1)
	outsider.Get("/v1/urls/-sale/clicks").Expect(http.StatusNotFound)
	outsider.Get("/v1/urls/-sale/clicks.csv").Expect(http.StatusNotFound)
	for _, path := range []string{"/app/analytics/clicks", "/app/analytics/clicks/export"} {
		app.SignIn(outsider).Get(fmt.Sprint(path, "?link=", user.Link("-sale").ID)).Expect(http.StatusNotFound)
	}

	app.Clock.Advance(731 * support.OneDay)
	require.Empty(t, readLog(user, "/v1/clicks?from="+at.Format(time.DateOnly)), "the log ends with the tier's detail")
}

func TestPagesOfTheLogMissAndRepeatNothingAcrossAMerge(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	var want []string
	for n := range 120 { // All in one millisecond, in three blocks.
		want = append(want, fmt.Sprintf("site%d.example", n))
		if s.add(s.links[n%2], s.start, 1, clicks.Profile{"DE", want[n]}); n%40 == 39 {
			s.fold()
		}
	}
	session, next := s.SignIn(s.user), "/app/analytics/clicks?from=2024-01-01"
	var got []string
	for next != "" {
		page := session.Get(next).Expect(http.StatusOK).HTML()
		got, next = append(got, support.Shown(page, `#log [title$=".example"]`)...), page.Find("[rel=next]").AttrOr("href", "")
		s.merge()
	}
	require.ElementsMatch(t, want, got)
	require.Equal(t, 1, support.CountRows(t, s.App, "click_blocks"))
}

func TestAnExportOfTheLogIsWholeAndInOrderHoweverLongItIs(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	for _, link := range s.links[:2] {
		s.add(link, s.start, 25_000, someone)
	}
	s.fold()
	s.merge()
	records := support.CSVRecords(t, s.SignIn(s.user).Get("/app/analytics/clicks/export?from=2024-01-01"))[1:]
	require.Len(t, records, 50_000)
	for i, record := range records {
		if want := s.start.Add(time.Duration(24_999-i/2) * time.Millisecond).Format("2006-01-02T15:04:05.000Z"); record[0] != want {
			require.Equal(t, want, record[0], i)
		}
	}
}

func TestStalledExportsHoldUpOnlyTheirOwnWorkspaces(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	stalled, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	stall := func(workspaceID int64) {
		file, err := s.Server.Analytics.ExportLog(analytics.Scope{WorkspaceID: workspaceID}, analytics.Request{})
		require.NoError(t, err)
		ended := make(chan error, 1)
		go func() { ended <- file.Write(t.Context(), stalledWriter{stalled, release}) }()
		select {
		case <-stalled:
		case err := <-ended:
			t.Fatal("the export did not start: ", err)
		}
	}
	for n := range 4 {
		s.Premium(fmt.Sprint("slow", n, "@example.com"))
	}
	for _, workspace := range support.StoredRows[models.Workspace](t, s.App) {
		stall(workspace.ID)
		stall(workspace.ID)
	}
	s.user.Get("/v1/clicks.csv").Expect(http.StatusServiceUnavailable)
	s.Premium("other@example.com").Get("/v1/clicks.csv").Expect(http.StatusOK)
}

// stalledWriter is a client that has stopped reading.
type stalledWriter struct{ stalled, release chan struct{} }

func (w stalledWriter) Write([]byte) (int, error) {
	w.stalled <- struct{}{}
	<-w.release
	return 0, io.ErrClosedPipe
}
