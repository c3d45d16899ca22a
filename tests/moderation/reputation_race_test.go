package moderation

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestARecheckUnderWayDoesNotUndoAnAllowance(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t, "--database-url="+harness.NewDatabase(t))
	link := pat.Shorten("https://shared.example/ours/1")
	google.List(link.LongURL, "MALWARE")
	support.AwaitVisit(t, app, link, http.StatusForbidden)

	db, allowed := app.Server.DB, make(chan error, 1)
	sessions := func(condition string) int {
		return support.CountRows(t, app, "pg_stat_activity WHERE datname = current_database() AND "+condition)
	}
	require.NoError(t, db.Write(t.Context(), func(tx *models.Tx) error {
		tx.Extend()
		// A recheck reads this table after the allowlist, and before it writes its block.
		require.NoError(t, tx.Exec("LOCK TABLE pardons IN ACCESS EXCLUSIVE MODE").Error)
		harness.Eventually(t, true, func() bool {
			app.Clock.Advance(5 * time.Minute)
			return sessions("wait_event_type = 'Lock'") > 0
		})
		go func() {
			_, err := app.Server.Gate.Allow(t.Context(), access.Operator, "shared.example/ours/", "")
			allowed <- err
		}()
		harness.Eventually(t, true, func() bool { return len(allowed) > 0 || sessions("wait_event = 'advisory'") > 0 })
		return nil
	}))
	require.NoError(t, <-allowed)
	harness.Eventually(t, 0, func() int { return sessions("backend_xid IS NOT NULL") })
	app.Visit(link.Code).ExpectRedirect(link.LongURL)
}
