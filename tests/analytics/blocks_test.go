package analytics

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/app/clicks/folding"
	"terse/app/visitor"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

var someone = clicks.Profile{"DE", "t.co", "Mobile", "Safari", "iOS"}

// store has three links, and a clock that stands in the past, so that nothing is merged or erased unless the test says so.
type store struct {
	*harness.App
	t     *testing.T
	user  *harness.User
	links []models.Link
	start time.Time
	batch *folding.Batch
}

func startStore(t *testing.T) *store {
	t.Helper()
	s := &store{t: t, start: support.UTCInstant(t, "2024-06-01 10:00:00")}
	s.App, s.user = support.StartPremium(t)
	harness.Eventually(t, 3, func() int {
		return support.CountRows(t, s.App, "counters WHERE name LIKE 'job:%click%'") // Each has had its first run.
	})
	s.Clock.Freeze(s.start.AddDate(0, 0, 5))
	support.ShortenMany(s.user, 3)
	s.links, s.batch = support.StoredRows[models.Link](t, s.App), newBatch(s.Server.DB)
	return s
}

func newBatch(db *models.DB) *folding.Batch {
	return folding.New(db, visitor.New(), slog.Default()).NewBatch()
}

// add makes clicks a millisecond apart.
func (s *store) add(link models.Link, from time.Time, count int, profile clicks.Profile) {
	for n := range count {
		s.batch.AddSample(link.ID, from.Add(time.Duration(n)*time.Millisecond), &profile, true)
	}
}

func (s *store) fold() {
	require.NoError(s.t, s.Server.DB.Write(s.t.Context(), s.batch.Store))
	s.batch = newBatch(s.Server.DB)
}

func (s *store) merge() { require.NoError(s.t, s.Server.Compactor.Merge(s.t.Context())) }

// inBlocks counts each link's clicks as they are stored, whatever a report would leave out.
func inBlocks(t *testing.T, db *models.DB) map[int64]int64 {
	t.Helper()
	var block columnar.Block
	counts := map[int64]int64{}
	require.NoError(t, block.Each(db.Read(t.Context()).Model(&models.ClickBlock{}), columnar.Everything(), func() {
		for row := range block.Len() {
			counts[block.Links.At(row)] += block.Clicks.At(row)
		}
	}))
	return counts
}

func TestABusyDayKeepsFewBlocksAndABusyLinkGetsItsOwn(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	s.Clock.Freeze(s.start.Add(time.Hour))
	for n := range 100 {
		at := s.start.Add(time.Duration(n) * time.Second)
		s.add(s.links[0], at, 3, someone)
		s.add(s.links[1], at, 800, someone)
		s.add(s.links[2], at, 1, someone)
		s.fold()
		s.merge()
		require.LessOrEqual(t, support.CountRows(t, s.App, "click_blocks WHERE NOT settled"), 8)
	}
	s.Clock.Freeze(s.start.AddDate(0, 0, 1))
	s.merge()
	for _, block := range support.StoredRows[models.ClickBlock](t, s.App) {
		require.True(t, block.Settled)
		require.Equal(t, block.FirstLink, block.LastLink)
		require.LessOrEqual(t, block.RowCount, int64(16_384))
	}
	require.Equal(t, map[int64]int64{s.links[0].ID: 300, s.links[1].ID: 80_000, s.links[2].ID: 100}, inBlocks(t, s.Server.DB))
	report := support.AskReport(t, s.user, "", "country=DE")
	require.Equal(t, []int{80_400, 80_400}, []int{report.Clicks, report.Visitors})
}

func TestADeletedLinksClicksAreHiddenAtOnceAndErasedAfterwards(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	kept, deleted := s.links[0], s.links[1]
	for day := range 3 {
		s.add(kept, s.start.AddDate(0, 0, day), 2, someone)
		s.add(deleted, s.start.AddDate(0, 0, day), 5, clicks.Profile{"DE", "private.example", "Mobile", "Safari", "iOS"})
	}
	s.fold()
	s.user.Edit(deleted.Code, harness.Fields{"track_conversions": true}).Expect(http.StatusOK)
	support.PostSale(s.user, support.ClickID(t, s.Client, deleted.Code), "1", 100, "USD").Expect(http.StatusCreated)
	s.user.AwaitClicks(deleted.Code, 16)

	s.user.Delete(deleted.Code).Expect(http.StatusNoContent)
	require.EqualValues(t, 16, inBlocks(t, s.Server.DB)[deleted.ID], "the request does not wait for them")
	report := support.AskReport(t, s.user, "", "country=DE")
	require.Equal(t, map[string]int{"t.co": 6}, report.Referrers.ByName())
	require.Zero(t, support.AskReport(t, s.user, "", "").Conversions)
	require.Len(t, readLog(s.user, "/v1/clicks?"), 6)

	s.Clock.Freeze(time.Now().Add(time.Minute))
	harness.Eventually(t, 0, func() int { return support.CountRows(t, s.App, "deleted_links") })
	require.NotContains(t, inBlocks(t, s.Server.DB), deleted.ID)
	require.Zero(t, support.CountRows(t, s.App, "conversions"))
	require.NotContains(t, support.StoredText(t, s.App), "private.example")
}

func TestNodesThatMergeAndEraseAtOnceLoseAndKeepNothingWrongly(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	for range 4 {
		for day := range 30 {
			for _, link := range s.links {
				s.add(link, s.start.AddDate(0, 0, -day), 5, someone)
			}
		}
		s.fold()
	}
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() { assert.NoError(t, s.Server.Compactor.Merge(t.Context())) })
	}
	s.user.Delete(s.links[1].Code).Expect(http.StatusNoContent)
	for range 2 {
		running.Go(func() { assert.NoError(t, s.Server.Compactor.EraseDeleted(t.Context())) })
	}
	running.Wait()
	require.NoError(t, s.Server.Compactor.EraseDeleted(t.Context()))
	require.Equal(t, map[int64]int64{s.links[0].ID: 600, s.links[2].ID: 600}, inBlocks(t, s.Server.DB))
	require.Zero(t, support.CountRows(t, s.App, "deleted_links"))
}

func TestADayOfOnlyBotsEndsWithTheTiersDetailToo(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	app.WithHeader("User-Agent", support.SlackAgent).Visit(user.Shorten(support.SomePage).Code)
	harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "click_blocks") })
	app.Clock.Advance(32 * support.OneDay)
	harness.Eventually(t, 0, func() int { return support.CountRows(t, app, "click_blocks") })
}

func TestTheDoctorComparesBlocksWithTheirDays(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	s.add(s.links[0], s.start, 5, someone)
	s.fold()
	s.MustRun("doctor")
	require.NoError(t, s.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		twin := support.StoredRows[models.ClickBlock](t, s.App)[0]
		twin.ID = 0
		return tx.Create(&twin).Error
	}))
	require.Contains(t, s.Run("doctor").Stderr, "blocks hold no more clicks than")
}

func TestADamagedBlockDoesNotKeepADeletedLinksClicks(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	s.add(s.links[0], s.start, 3, clicks.Profile{"DE", "private.example"})
	s.fold()
	require.NoError(t, s.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Exec("UPDATE click_blocks SET checksum = 1").Error
	}))
	require.Contains(t, dumpDatabase(t, s.App), "private.example")
	s.user.Delete(s.links[0].Code).Expect(http.StatusNoContent)
	require.NoError(t, s.Server.Compactor.EraseDeleted(t.Context()))
	require.NotContains(t, dumpDatabase(t, s.App), "private.example")
	require.Len(t, support.StoredRows[models.DamagedValue](t, s.App), 1, "the operator still hears of the damage")
}

func TestALateCityIsRankedAfterThousandsOfOthers(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	from := someone
	for n := range 2500 {
		from[clicks.City] = fmt.Sprint("Village ", n)
		s.add(s.links[0], s.start, 1, from)
	}
	from[clicks.City] = "New York"
	s.add(s.links[0], s.start.Add(time.Hour), 50, from)
	s.fold()
	for _, code := range []string{"", s.links[0].Code} {
		require.Equal(t, 50, support.AskReport(t, s.user, code, "").Cities.ByName()["New York"])
	}
}

func TestLargeQuartersAreMovedAFewAtATime(t *testing.T) {
	t.Parallel()
	const quarters, profilesInEach = 5, 40_000
	s := startStore(t)
	// This is how 1.0.0 wrote a table of one name, and then profiles of one click.
	profiles := "\x01\x05\x01\x01x" + strings.Repeat("\x00\x00\x00\x00\x00\x01\x00", profilesInEach)
	link := s.links[0]
	for n := range int64(quarters) {
		row := models.UnmovedQuarter{LinkID: link.ID, Quarter: clicks.QuarterOf(s.start) + n, WorkspaceID: link.WorkspaceID}
		row.Profiles = []byte(profiles)
		require.NoError(t, s.Server.DB.Write(t.Context(), func(tx *models.Tx) error { return tx.Create(&row).Error }))
	}
	require.NoError(t, s.Server.Compactor.MoveQuarters(t.Context()))
	require.Equal(t, map[int64]int64{link.ID: quarters * profilesInEach}, inBlocks(t, s.Server.DB))
	for _, block := range support.StoredRows[models.ClickBlock](t, s.App) {
		require.EqualValues(t, profilesInEach, block.RowCount, "each quarter is as much as one transaction takes")
	}
}
