package operations

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

func TestCommandsPrintOnlyTheirResult(t *testing.T) {
	t.Parallel()
	install := harness.Install(t)
	require.Regexp(t, `^[^\n]+$`, install.MustRun("version"))
	require.NoDirExists(t, install.DataDir)
	install.MustRun("migrate")
	install.MustRun("migrate")

	process := install.Serve()
	user := process.User("Pat.Doe@Example.com")
	require.Regexp(t, `^\S+$`, user.Key)
	require.Equal(t, "free", user.Me().Tier)
	require.NotEqual(t, user.Key, install.MustRun("key", "create", "pat.doe@example.com"))

	link := install.With("TERSE_BASE_URL="+process.URL).MustRun("login-link", user.Email)
	require.Regexp(t, `^`+process.URL+`/\S+$`, link)
	browser := process.NewSession()
	browser.Open(link).Expect(http.StatusOK)
	home := browser.Follow(browser.Submit(link, url.Values{})).Expect(http.StatusOK)
	require.Contains(t, strings.ToLower(home.Body), "pat.doe@example.com")
}

func TestTierAndUserCommandsReachARunningServer(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	user := app.User("pat@example.com")
	link := user.Shorten(support.SomePage)

	app.MustRun("tier", "set", "team", "--links", "2", "--days", "7", "--rate", "5")
	app.MustRun("user", "set", strconv.FormatInt(user.Actor.UserID, 10), "--tier", "team")
	require.Equal(t, harness.Me{Email: user.Email, Tier: "team", URLCount: 1, URLLimit: 2}, user.Me())
	require.WithinDuration(t, time.Now().Add(7*support.OneDay), *user.Link(link.Code).ExpiresAt, time.Minute)
	user.Shorten(support.NumberedPage(1))
	support.RequireOverQuota(support.AskForAlias(user, "third"))

	app.MustRun("tier", "set", "team", "--days", "never")
	require.Equal(t, 2, user.Me().URLLimit, "what is not named is kept")
	app.MustRun("tier", "set", "team", "--links", "3")
	require.Nil(t, user.Alias("third", support.SomePage).ExpiresAt)
	// The commands may have outlasted the limit's window, so the creates above may no longer count.
	answer := user.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK)
	for tries := 0; answer.Status == http.StatusOK && tries < 10; tries++ {
		answer = user.Create(harness.Fields{"long_url": support.SomePage})
	}
	require.Contains(t, answer.Expect(http.StatusTooManyRequests).Body, " 5 links ")
}

func TestFailedCommandSaysWhyInOneLine(t *testing.T) {
	t.Parallel()
	install := harness.Install(t)
	install.MustRun("user", "add", "Pat@Example.com")
	for command, cause := range map[string]string{
		"dance":                                "dance",
		"user add not-an-address":              "not-an-address",
		"user add pat@example.com":             "already",
		"user add new@example.com --tier gold": "gold",
		"user set pat@example.com --tier gold": "gold",
		"user set nobody@example.com --admin":  "nobody@example.com",
		"login-link nobody@example.com":        "nobody@example.com",
		"key create 999":                       "999",
		"key create new@example.com":           "new@example.com",
		"tier set free --days soon":            "soon",
		"tier set free --links=-1":             "links",
		"block add ftp://example.com/":         "ftp",
		"block remove example.com":             "example.com",
		"serve --loud":                         "loud",
	} {
		support.RequireOneLineFailure(t, install.Run(strings.Fields(command)...), cause)
	}
}

func TestBadSettingStopsStartUpAndIsNamed(t *testing.T) {
	t.Parallel()
	install := harness.Install(t).With("TERSE_LISTEN=127.0.0.1:0")
	for _, setting := range []string{
		"TERSE_LISTEN=nowhere", "TERSE_BASE_URL=s.example.com", "TERSE_BASE_URL=https://s.example.com/go",
		"TERSE_CODE_LENGTH=0", "TERSE_CODE_LENGTH=six", "TERSE_RATE_LIMITS=maybe", "TERSE_ALLOW_PRIVATE_HOSTS=sometimes",
		"TERSE_DATE_ORDER=ymd", "TERSE_TRUSTED_PROXIES=10.0.0.0/33", "TERSE_ADMIN_EMAILS=pat", "TERSE_GOOGLE_CLIENT_ID=alone",
		"DATABASE_URL=mysql://pat:hunter2@127.0.0.1/terse", "DATABASE_URL=postgres://pat:hunter2@127.0.0.1:port/terse",
	} {
		name, _, _ := strings.Cut(setting, "=")
		result := install.With(setting).Run()
		support.RequireOneLineFailure(t, result, name)
		require.NotContains(t, result.Stderr, "hunter2")
	}
	support.RequireOneLineFailure(t, install.With("DYNO=web.1").Run(), "TERSE_BASE_URL")
	support.RequireOneLineFailure(t, install.With("DYNO=web.1", "DATABASE_URL=", "TERSE_BASE_URL=https://s.example.com").Run(), "DATABASE_URL")

	taken := strings.TrimPrefix(install.Serve().URL, "http://")
	require.Contains(t, install.With("TERSE_LISTEN="+taken).Run().Stderr, taken)
}

func TestDoctorComparesCountsWithRows(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	links := support.ShortenMany(user, 3)
	app.Visit(links[0].Code).Expect(http.StatusFound)
	user.AwaitClicks(links[0].Code, 1)
	user.Delete(links[1].Code).Expect(http.StatusNoContent)

	shift := func(statement string, by int) {
		require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error { return tx.Exec(statement, by).Error }))
	}
	for statement, cause := range map[string]string{
		"UPDATE users SET url_count = url_count + ?":  "(?i)count",
		"UPDATE click_totals SET clicks = clicks + ?": "(?i)click",
	} {
		app.MustRun("doctor")
		shift(statement, 1)
		result := app.Run("doctor")
		require.NotZero(t, result.Code, statement)
		require.Regexp(t, cause, result.Stdout+result.Stderr)
		shift(statement, -1)
	}
}

func TestDoctorNamesACacheOrAReplicaThatIsAway(t *testing.T) {
	t.Parallel()
	port, err := programs.FreePort()
	require.NoError(t, err)
	result := harness.Install(t).With("REDIS_URL=redis://127.0.0.1:" + port).Run("doctor")
	require.NotZero(t, result.Code)
	require.Contains(t, result.Stdout, "FAIL  Redis answers")

	database := harness.NewDatabase(t)
	install := harness.InstallOn(t, database)
	require.Contains(t, install.With("TERSE_DATABASE_REPLICA_URL="+database).MustRun("doctor"), "ok    the database's replica answers")
	require.Contains(t, install.With("TERSE_DATABASE_REPLICA_URL=postgres://127.0.0.1:"+port+"/terse").Run("doctor").Stdout,
		"FAIL  the database's replica")
}
