package analytics

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

const crashDays = 400

// crashable is an installation that is not running, with one link.
type crashable struct {
	*testing.T
	install *harness.Installation
	db      *models.DB
	user    *harness.User
	link    models.Link
	start   time.Time
}

func stopWithLink(t *testing.T) crashable {
	t.Helper()
	install, process, user, _ := support.ServeWithLink(t)
	support.KillProcess(process)
	c := crashable{T: t, install: install, db: openDatabaseOf(t, install), user: user}
	c.start = time.Now().UTC().Truncate(support.OneDay).AddDate(0, 0, -crashDays-1)
	require.NoError(t, c.db.Read(t.Context()).Take(&c.link).Error)
	return c
}

func (c crashable) count(rows string) (count int) {
	require.NoError(c, c.db.Read(c.Context()).Raw("SELECT count(*) FROM "+rows).Scan(&count).Error)
	return count
}

func (c crashable) exec(statement string) {
	require.NoError(c, c.db.Write(c.Context(), func(tx *models.Tx) error { return tx.Exec(statement).Error }))
}

// killWhileShrinking kills a node each time that it has made a start on some rows, until none are left.
func (c crashable) killWhileShrinking(rows string) {
	interrupted := 0
	for left := c.count(rows); left > 0 && interrupted < 5; {
		c.exec("DELETE FROM counters WHERE name LIKE 'job:%'")
		process, before := c.install.Launch(), left
		for deadline := time.Now().Add(time.Minute); left == before; left = c.count(rows) {
			require.True(c, time.Now().Before(deadline), "no start was made")
			time.Sleep(time.Millisecond)
		}
		process.Signal(os.Kill)
		process.Wait()
		if left = c.count(rows); left > 0 {
			interrupted++
		}
	}
	require.Positive(c, interrupted)
	c.exec("DELETE FROM counters WHERE name LIKE 'job:%'")
}

func (c crashable) requireCounted(clicks, visitors int) *harness.User {
	user := c.user.On(c.install.Serve().Client)
	harness.Drains(c.T, func() int { return c.count("click_blocks WHERE NOT settled") })
	require.Equal(c, crashDays, c.count("click_blocks"))
	require.Equal(c, map[int64]int64{c.link.ID: int64(clicks)}, inBlocks(c.T, c.db))
	report := support.AskReport(c.T, user, "", "referrer=t.co&from="+c.start.Format(time.DateOnly))
	require.Equal(c, []int{clicks, visitors}, []int{report.Clicks, report.Visitors})
	c.install.MustRun("doctor")
	return user
}

func TestEachClickIsCountedOnceAcrossKillsDuringMerges(t *testing.T) {
	t.Parallel()
	c := stopWithLink(t)
	for range 3 {
		batch := newBatch(c.db)
		for day := range crashDays {
			batch.AddSample(c.link.ID, c.start.AddDate(0, 0, day), &someone, true)
		}
		require.NoError(t, c.db.Write(models.WithCallTimeout(t.Context(), models.JobTimeout), batch.Store))
	}
	c.killWhileShrinking("click_blocks WHERE NOT settled")
	c.requireCounted(3*crashDays, 3*crashDays)
}

func TestEachClickIsCountedOnceAcrossKillsDuringTheMoveFromQuarters(t *testing.T) {
	t.Parallel()
	const quartersADay = 30
	c := stopWithLink(t)
	// This is how 1.0.0 wrote three clicks by someone, of which one was a first.
	const profiles = "\x01\x05\x05\x02DE\x04t.co\x06Mobile\x06Safari\x03iOS\x00\x01\x02\x03\x04\x03\x01"
	batch := newBatch(c.db)
	var quarters []models.UnmovedQuarter
	for n := range crashDays * quartersADay {
		at := c.start.AddDate(0, 0, n/quartersADay).Add(time.Duration(n%quartersADay) * clicks.Quarter)
		for click := range 3 {
			batch.AddSample(c.link.ID, at, &someone, click == 0)
		}
		quarters = append(quarters,
			models.UnmovedQuarter{LinkID: c.link.ID, Quarter: clicks.QuarterOf(at), WorkspaceID: c.link.WorkspaceID, Profiles: []byte(profiles)})
	}
	require.NoError(t, c.db.Write(models.WithCallTimeout(t.Context(), models.JobTimeout), func(tx *models.Tx) error {
		require.NoError(t, batch.Store(tx))
		require.NoError(t, tx.Exec("DELETE FROM click_blocks").Error)
		return tx.Insert(quarters)
	}))
	c.killWhileShrinking("unmoved_quarters")
	user := c.requireCounted(3*len(quarters), len(quarters))

	first := c.start.Format(time.DateOnly)
	logged := readLog(user, "/v1/clicks?limit=7&from="+first+"&to="+first)
	require.Len(t, logged, 3*quartersADay)
	require.Equal(t, loggedClick{c.start, c.link.Code, "DE", "Unknown", "Unknown", "t.co", "Mobile", "Safari", "iOS", "Default", "Link"},
		logged[len(logged)-1])
}
