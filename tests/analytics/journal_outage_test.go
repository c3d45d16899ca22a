package analytics

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/tests/harness"
	"terse/tests/support"
)

func awaitComplaint(t *testing.T, process *harness.Process, text string) {
	t.Helper()
	harness.Eventually(t, true, func() bool { return strings.Contains(process.Stderr.String(), text) })
}

func secondSegment(t *testing.T, install *harness.Installation) string {
	t.Helper()
	return filepath.Join(filepath.Dir(journalSegments(t, install)[0]), "000000000002.log")
}

func TestJournalHoldsClicksWhileTheDatabaseIsLocked(t *testing.T) {
	t.Parallel()
	install, process, user, link := support.ServeWithLink(t)
	support.VisitTimes(process.Client, link, 1)
	user.AwaitClicks(link.Code, 1)
	awaitAdopted(t, install)
	visits := 1
	whileLocked(t, install, func() {
		// A third segment shows that sealing goes on while the fold of the first is stuck. The visits go on too,
		// because a segment's file appears before it takes over, and an empty one is never sealed.
		harness.Eventually(t, true, func() bool {
			support.VisitTimes(process.Client, link, 1)
			visits++
			return len(journalSegments(t, install)) >= 3
		})
	})
	user.AwaitClicks(link.Code, visits)
}

func TestJournalThatIsFullStopsNoRedirect(t *testing.T) {
	t.Parallel()
	install, process, user, link := support.ServeWithLink(t, "TERSE_JOURNAL_MEGABYTES=1")
	padding := strings.Repeat("x", clicks.MaxTextBytes)
	wordy := process.WithHeader("User-Agent", harness.BrowserAgent+padding).WithHeader("Referer", "https://example.org/"+padding)
	recorded := 0
	whileLocked(t, install, func() {
		support.VisitTimes(wordy, link, 1100)
		awaitComplaint(t, process, "redirected but not counted")
		for _, path := range journalSegments(t, install) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			recorded += len(slices.Collect(clicks.Records(data)))
		}
	})
	require.InDelta(t, (1<<20)/(2*clicks.MaxTextBytes), recorded, 60)
	user.AwaitClicks(link.Code, recorded)

	awaitAdopted(t, install)
	support.VisitTimes(process.Client, link, 1)
	user.AwaitClicks(link.Code, recorded+1)
}

func TestJournalOnAFullDiskStopsNoRedirect(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	install, process, user, link := support.ServeWithLink(t)
	full := secondSegment(t, install)
	require.NoError(t, os.Symlink("/dev/full", full))
	support.VisitTimes(process.Client, link, 1)
	user.AwaitClicks(link.Code, 1)
	// The server has it open by now, and must not read it back: /dev/full has no end.
	require.NoError(t, os.Remove(full))

	support.VisitTimes(process.Client, link, 1)
	awaitComplaint(t, process, "redirected but not counted")
	awaitComplaint(t, process, "sync the click journal") // It is synced once the next segment has taken over.
	support.VisitTimes(process.Client, link, 3)
	user.AwaitClicks(link.Code, 4)
}

func TestJournalThatCannotStartASegmentLosesNothing(t *testing.T) {
	t.Parallel()
	install, process, user, link := support.ServeWithLink(t)
	obstacle := secondSegment(t, install)
	require.NoError(t, os.Mkdir(obstacle, 0o700))
	support.VisitTimes(process.Client, link, 2)
	awaitComplaint(t, process, "sync the click journal")
	support.VisitTimes(process.Client, link, 3)
	require.NoError(t, os.Remove(obstacle))
	user.AwaitClicks(link.Code, 5)
}
