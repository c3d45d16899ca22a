package analytics

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func openDatabaseOf(t *testing.T, install *harness.Installation) *models.DB {
	t.Helper()
	db, err := models.Open(t.Context(), models.Options{URL: install.DatabaseURL, DataDir: install.DataDir, Connections: 4, Now: time.Now})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// whileLocked keeps every other process from storing clicks.
func whileLocked(t *testing.T, install *harness.Installation, work func()) {
	t.Helper()
	ctx := models.WithCallTimeout(t.Context(), models.JobTimeout) // On a busy machine, the work outlasts a request's deadline.
	require.NoError(t, openDatabaseOf(t, install).Write(ctx, func(tx *models.Tx) error {
		if tx.Postgres() { // On SQLite, the transaction itself is the lock.
			require.NoError(t, tx.Exec("LOCK TABLE journals, links").Error)
		}
		work()
		return nil
	}))
}

func journalSegments(t *testing.T, install *harness.Installation) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(install.DataDir, "journal", "*", "*.log"))
	require.NoError(t, err)
	return paths
}

// awaitAdopted waits until the only segment left is the one that the running server has open.
func awaitAdopted(t *testing.T, install *harness.Installation) {
	t.Helper()
	harness.Eventually(t, 1, func() int { return len(journalSegments(t, install)) })
}

// leaveBacklog writes what busy nodes leave when they die, so that the next start has several folds to do.
func leaveBacklog(t *testing.T, install *harness.Installation, round, count int, record clicks.Record) {
	t.Helper()
	const segments = 8
	for segment := range segments {
		var data []byte
		for n := range count / segments {
			record.Address = netip.AddrFrom4([4]byte{10, byte(round*segments + segment), byte(n >> 8), byte(n)})
			data = record.AppendTo(data)
		}
		folder := filepath.Join(install.DataDir, "journal", fmt.Sprintf("busy-%d-%d", round, segment/2))
		require.NoError(t, os.MkdirAll(folder, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("%012d.log", segment+1)), data, 0o600))
	}
}

func TestJournalTotalsSurviveKillsDuringFolding(t *testing.T) {
	t.Parallel()
	const kinds, mostRounds, backlog = 6, 30, 12_000
	install, process, user, link := support.ServeWithLink(t)
	db := openDatabaseOf(t, install)
	var stored models.Link
	require.NoError(t, db.Read(t.Context()).Take(&stored).Error)
	folded := func() int64 {
		var total models.ClickTotal
		require.NoError(t, db.Read(t.Context()).Find(&total).Error)
		return total.Clicks
	}
	record := clicks.Record{LinkID: stored.ID, At: time.Now(), UserAgent: support.IPhoneAgent}
	whole := record.AppendTo(nil)
	support.KillProcess(process)

	// On a busy machine a whole backlog can be folded before the kill lands, so it may take further rounds.
	interrupted, live, rounds := 0, 0, 0
	for ; rounds < kinds || (interrupted == 0 && rounds < mostRounds); rounds++ {
		kind := rounds % kinds
		leaveBacklog(t, install, rounds, backlog, record)
		before := folded()
		process = install.Serve()
		harness.Eventually(t, true, func() bool { return folded() > before })
		// Folding is under way, and the number of visits varies where in it the kill lands.
		support.VisitTimes(process.Client, link, 1+kind*8)
		live += 1 + kind*8
		support.KillProcess(process)
		if folded() < int64((rounds+1)*backlog) {
			interrupted++
		}
		for _, path := range journalSegments(t, install) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			torn := whole[:1+kind*(len(whole)-2)/(kinds-1)]
			require.NoError(t, os.WriteFile(path, append(data, torn...), 0o600))
		}
	}
	t.Logf("%d of %d kills came with the backlog partly folded", interrupted, rounds)
	require.Positive(t, interrupted)

	user = user.On(install.Serve().Client)
	awaitAdopted(t, install)
	report := support.AskReport(t, user, "", "")
	require.Equal(t, map[string]int{"Safari": rounds * backlog, "Chrome": live}, report.Browsers.ByName())
	require.Equal(t, rounds*backlog, support.AskReport(t, user, link.Code, "browser=Safari").Visitors)
	require.Equal(t, rounds*backlog+live, user.Link(link.Code).Clicks)
	require.Zero(t, report.Bots)
}

func TestJournalSegmentLeftAfterItsFoldIsNotCountedAgain(t *testing.T) {
	t.Parallel()
	install, process, user, link := support.ServeWithLink(t)
	copies := map[string][]byte{}
	whileLocked(t, install, func() {
		support.VisitTimes(process.Client, link, 7)
		for _, path := range journalSegments(t, install) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			if len(data) > 0 {
				copies[path] = data
			}
		}
	})
	require.NotEmpty(t, copies)
	user.AwaitClicks(link.Code, 7)
	support.VisitTimes(process.Client, link, 2)
	support.KillProcess(process)
	for path, data := range copies {
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}

	user = user.On(install.Serve().Client)
	awaitAdopted(t, install)
	require.Equal(t, 9, user.Link(link.Code).Clicks)
	require.Equal(t, 9, support.AskReport(t, user, "", "").Clicks)
}
