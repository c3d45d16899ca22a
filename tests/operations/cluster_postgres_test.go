package operations

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/links"
	"terse/app/redirect"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/repo"
	"terse/tests/support"
)

// ownPostgres starts a server that no other test shares.
func ownPostgres(t *testing.T) *programs.Postgres {
	harness.NeedPostgres(t)
	server, err := programs.StartPostgres(harness.QuickPostgres)
	require.NoError(t, err)
	t.Cleanup(server.Remove)
	return server
}

// withStandby starts a primary and an asynchronous standby of its own, which a test may hold back.
func withStandby(t *testing.T) (primary, standby *programs.Postgres) {
	primary = ownPostgres(t)
	standby, err := primary.StartStandby("testdata/standby.sh")
	require.NoError(t, err)
	t.Cleanup(standby.Remove)
	return primary, standby
}

func awaitOnStandby(t *testing.T, standby *programs.Postgres, rows string) {
	t.Helper()
	require.NoError(t, programs.Await(func() error { return standby.Exec("SELECT 1 / count(*) FROM " + rows) }))
}

func TestALookupTouchesOnePartition(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, harness.NewDatabase(t)).Start()
	app.User("pat@example.com").Alias("guide", support.SomePage)
	db := app.Server.DB
	explain, err := db.Prepare(t.Context(), "EXPLAIN ANALYZE "+redirect.LookupQuery(db))
	require.NoError(t, err)
	rows, err := explain.OnPrimary(t.Context(), 0, db.List([]string{"guide"}))
	require.NoError(t, err)
	defer rows.Close()
	var plan, line string
	for rows.Next() {
		require.NoError(t, rows.Scan(&line))
		plan += line + "\n"
	}
	require.NoError(t, rows.Err())
	require.Len(t, regexp.MustCompile(`Scan .*on slugs_\d+ .*actual`).FindAllString(plan, -1), 1, plan)
}

func TestABatchOfCreatesReadsOnlyItsOwnKeysWhateverTheStatistics(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, harness.NewDatabase(t)).Start("--no-rate-limits")
	pat := app.Premium("pat@example.com")
	var list strings.Builder
	var names []string
	var keys [][]byte
	for i := range 1000 {
		list.WriteString(support.NumberedPage(i) + "\n")
		names, keys = append(names, fmt.Sprint("free", i)), append(keys, fmt.Append(nil, i))
	}
	require.Equal(t, 1000, support.ImportFile(t, pat, list.String()).Created)

	var before, after int
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		const rowsRead = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(slugs|links)'"
		// Tables this small would rightly be read whole, once they were analysed.
		err := errors.Join(tx.Exec("SET LOCAL enable_seqscan = off").Error, tx.Raw(rowsRead).Scan(&before).Error)
		_, slugsErr := tx.Slugs(models.DefaultDomain, names[:links.MaxBatch])
		_, repeatsErr := models.Repeats(tx.DB, pat.Actor.WorkspaceID, keys[:links.MaxBatch])
		return errors.Join(err, slugsErr, repeatsErr, tx.Raw(rowsRead).Scan(&after).Error)
	}))
	require.Less(t, after-before, links.MaxBatch)
}

func TestALaggingReplicaServesReportsButNeverBringsBackAChangedLink(t *testing.T) {
	t.Parallel()
	primary, standby := withStandby(t)
	app := harness.InstallOn(t, primary.URL("postgres")).Start("--no-rate-limits", "--database-replica-url="+standby.URL("postgres"))
	other, user := app.Another(), app.Premium("pat@example.com")
	for _, alias := range []string{"cached", "cold", "edited", "deleted"} {
		user.Alias(alias, support.SomePage)
	}
	blocked := app.Premium("sam@example.com").Alias("blocked", "https://bad.example.com")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "unrelated.example.com", ""))
	awaitOnStandby(t, standby, "blocks")
	require.NoError(t, standby.Exec("SELECT pg_wal_replay_pause()"))

	user.Edit("edited", harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	user.Delete("deleted").Expect(http.StatusNoContent)
	user.Alias("newest", support.SomePage)
	require.NoError(t, other.Server.Feed.CatchUp(t.Context()))
	other.Visit("cached").ExpectRedirect(support.SomePage)
	user.AwaitClicks("cached", 1)
	require.Contains(t, user.Get("/v1/urls/cached/stats").Body, `"clicks":0,"visitors":0,"bots"`, "the report comes from the replica")
	user.Get("/v1/urls/newest/stats").Expect(http.StatusOK)
	strict, dashboard := app.Another(), app.Another("--role=app")
	require.NoError(t, strict.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.com", ""))
	primary.Kill()

	strict.Visit(blocked.Code).Expect(http.StatusServiceUnavailable)
	for _, name := range []string{"edited", "deleted", "newest", "unknown"} {
		other.Visit(name).Expect(http.StatusServiceUnavailable)
	}
	harness.Eventually(t, http.StatusServiceUnavailable, func() int { return dashboard.Get("/readyz").Status })
	other.Get("/readyz").Expect(http.StatusOK)
	user.Create(harness.Fields{"long_url": support.SomePage}).ExpectProblem(http.StatusServiceUnavailable, "unavailable")
}

func TestNodesServeFromTheReplicaAndFindTheNewPrimaryWhenTheOldOneHangs(t *testing.T) {
	t.Parallel()
	primary, standby := withStandby(t)
	app := harness.InstallOn(t, primary.EitherURL(standby, "postgres")).Start("--no-rate-limits",
		"--database-replica-url="+standby.URL("postgres"))
	other, user := app.Another(), app.Premium("pat@example.com")
	user.Alias("cached", support.SomePage)
	user.Alias("cold", support.SomePage)
	awaitOnStandby(t, standby, "links WHERE code = 'cold'")
	require.Zero(t, other.Server.Resolver.Lookups()["replica"])

	if err := primary.Freeze(); err != nil {
		t.Skip("cannot freeze a process:", err)
	}
	app.Clock.Advance(2 * time.Hour)
	app.Visit("cached").ExpectRedirect(support.SomePage)
	other.Visit("cold").ExpectRedirect(support.SomePage)
	require.EqualValues(t, 1, other.Server.Resolver.Lookups()["replica"])

	require.NoError(t, standby.Exec("SELECT pg_promote()"))
	harness.Eventually(t, true, func() bool {
		return user.Create(harness.Fields{"long_url": support.NumberedPage(1)}).Status < http.StatusBadRequest
	})
	harness.Eventually(t, `"clicks":2`, func() string { return regexp.MustCompile(`"clicks":\d+`).FindString(user.Get("/v1/stats").Body) })
}

func TestTheHourlyDumpFromTheStandbyRestores(t *testing.T) {
	t.Parallel()
	primary, standby := withStandby(t)
	app := harness.InstallOn(t, primary.URL("postgres")).Start("--no-rate-limits")
	user := app.Premium("pat@example.com")
	saved := user.Shorten(support.SomePage)
	app.Visit(saved.Code)
	awaitOnStandby(t, standby, "click_totals")

	dump := func() []string {
		require.NoError(t, standby.RunScript(repo.Path("deploy/postgres/dump.sh"), standby.URL("postgres"), "dumps", "2"))
		dumps, err := filepath.Glob(filepath.Join(standby.Dir(), "dumps", "*"))
		require.NoError(t, err)
		return dumps
	}
	dump()
	for _, year := range []string{"2001", "2002"} {
		require.NoError(t, os.WriteFile(filepath.Join(standby.Dir(), "dumps", "terse-"+year+"0101T000000Z.dump"), nil, 0o600))
	}
	dumps := dump()
	require.Len(t, dumps, 2)
	require.NotContains(t, strings.Join(dumps, " "), "terse-2001")
	requirePrivate(t, dumps[1])
	since := user.On(app.Another().Client).Shorten(support.NumberedPage(1))

	install := harness.InstallOn(t, harness.NewDatabase(t))
	require.NoError(t, standby.Run("pg_restore", "--no-owner", "--dbname="+install.DatabaseURL, dumps[1]))
	install.MustRun("restore", "--after-dump")
	restored := install.Start("--no-rate-limits")
	require.Zero(t, support.CountRows(t, restored, "visitor_keys"))
	user = user.On(restored.Client)
	require.Equal(t, 1, user.Link(saved.Code).Clicks)
	require.NotEqual(t, since.Code, user.Shorten(support.NumberedPage(2)).Code)
	install.MustRun("doctor")
}
