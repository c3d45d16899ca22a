package operations

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

// withPgBouncer has far fewer connections to the server than one node opens to it.
func withPgBouncer(t *testing.T, server *programs.Postgres) *programs.PgBouncer {
	harness.Need(t, "PgBouncer", "pgbouncer")
	pooler, err := server.StartPgBouncer(3)
	require.NoError(t, err)
	t.Cleanup(pooler.Remove)
	return pooler
}

func TestNodesWorkThroughPgBouncerInTransactionMode(t *testing.T) {
	t.Parallel()
	primary, standby := withStandby(t)
	app := harness.InstallOn(t, withPgBouncer(t, primary).URL("postgres")).Start("--no-rate-limits",
		"--database-replica-url="+withPgBouncer(t, standby).URL("postgres"))
	other, user := app.Another(), app.Premium("pat@example.com")

	made := harness.AtOnce(20, func(i int) harness.Link { return user.Shorten(support.NumberedPage(i)) })
	for _, link := range made {
		other.Visit(link.Code).ExpectRedirect(link.LongURL)
	}
	for _, link := range made {
		user.AwaitClicks(link.Code, 1)
	}
	user.Edit(made[0].Code, harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK)
	harness.Eventually(t, support.SomePage, func() string { return other.Visit(made[0].Code).Header.Get("Location") })
	user.Delete(made[1].Code).Expect(http.StatusNoContent)
	user.Get("/v1/stats").Expect(http.StatusOK)

	user.Alias("cold", support.SomePage)
	user.Alias("colder", support.SomePage)
	awaitOnStandby(t, standby, "links WHERE code = 'colder'")
	primary.Kill()
	other.Visit("cold").ExpectRedirect(support.SomePage)
	other.Visit("colder").ExpectRedirect(support.SomePage)
	user.Create(harness.Fields{"long_url": support.SomePage}).ExpectProblem(http.StatusServiceUnavailable, "unavailable")
}

func TestCommandsWorkThroughPgBouncerAndLeaveNothingInItsSessions(t *testing.T) {
	t.Parallel()
	server := ownPostgres(t)
	pooler := withPgBouncer(t, server)
	install := harness.InstallOn(t, pooler.URL("postgres"))
	for _, result := range harness.AtOnce(5, func(int) harness.Result { return install.Run("migrate") }) {
		require.Zero(t, result.Code, result.Stderr)
	}
	require.NoError(t, server.Exec("SELECT 1 / (count(*) = 0)::int FROM pg_locks WHERE locktype = 'advisory'"), "a lock is still held")

	source := harness.InstallOn(t, "")
	node := source.Serve()
	link := node.User("pat@example.com").Shorten(support.SomePage)
	source.MustRun("copy", "--to", install.DatabaseURL)
	backup := filepath.Join(t.TempDir(), "backup.db")
	install.MustRun("backup", backup)
	install.MustRun("restore", backup, "--overwrite")
	install.MustRun("doctor")
	install.Start().Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestADirectConnectionKeepsItsPreparedStatements(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, ownPostgres(t).URL("postgres")).Start()
	require.NotZero(t, support.CountRows(t, app, "pg_prepared_statements"))
}
