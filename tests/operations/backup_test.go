package operations

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/auth"
	"terse/tests/harness"
	"terse/tests/support"
)

func requirePrivate(t *testing.T, file string) {
	t.Helper()
	info, err := os.Stat(file)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		require.EqualValues(t, 0o600, info.Mode().Perm())
	}
}

// fillForCopying makes a link of each kind, and returns what the API says of them.
func fillForCopying(t *testing.T, app *harness.App, user *harness.User) func(*harness.User) []string {
	user.Create(harness.Fields{
		"long_url": "https://bücher.example.com/a b", "custom_alias": "지도", "title": `Tea, "hot" é`, "tags": []string{"b", "a"},
		"expiration_date": "2099-03-01T12:00:00.123456+05:30",
	}).Expect(http.StatusCreated)
	user.Edit(user.Alias("before", support.SomePage).Code, harness.Fields{"custom_alias": "after"}).Expect(http.StatusOK)
	user.Delete(user.Alias("deleted", support.SomePage).Code).Expect(http.StatusNoContent)
	user.Shorten("https://bad.example.com")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.com", "Phishing"))
	support.ShortenMany(user, 40)
	support.CreateOnce(user, "copied").Expect(http.StatusCreated)
	app.WithHeader("Referer", "https://news.example.com/").Visit("before").ExpectRedirect(support.SomePage)
	user.AwaitClicks("after", 1)
	return func(user *harness.User) (answers []string) {
		for _, path := range []string{"/v1/me", "/v1/urls", "/v1/stats", "/url-extractor?short_url=before"} {
			answers = append(answers, user.Get(path).Expect(http.StatusOK).Body)
		}
		user.Visit("deleted").Expect(http.StatusGone)
		return append(answers, support.CreateOnce(user, "copied").Expect(http.StatusCreated).Body)
	}
}

func TestARestoreBringsEverythingBackAndGivesNoCodeTwice(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.SameHost)
	describe := fillForCopying(t, app, user)
	_, err := app.Server.Sessions.Start(t.Context(), auth.Entry{UserID: user.Actor.UserID}, "")
	require.NoError(t, err)
	before, file := describe(user), filepath.Join(t.TempDir(), "saved.db")
	app.MustRun("backup", file)
	requirePrivate(t, file)
	require.Contains(t, app.Run("backup", file).Stderr, "exists")
	// A second node leases the very codes that the backup's counter would give next.
	since := user.On(app.Another().Client).Shorten("https://example.com/since")

	elsewhere := harness.Install(t)
	elsewhere.MustRun("restore", file)
	restored := elsewhere.Start(support.SameHost, "--no-rate-limits")
	require.Zero(t, support.CountRows(t, restored, "visitor_keys")+support.CountRows(t, restored, "sessions"))
	require.Equal(t, before, describe(user.On(restored.Client)))
	next := user.On(restored.Client).Shorten("https://example.com/next")
	require.NotEqual(t, since.Code, next.Code)
	require.Greater(t, next.ID, since.ID)
	elsewhere.MustRun("doctor")

	app.Visit(since.Code).Expect(http.StatusFound)
	require.Contains(t, app.Run("restore", file).Stderr, "--overwrite")
	user.Link(since.Code)
	app.MustRun("restore", file, "--overwrite")
	harness.Eventually(t, http.StatusNotFound, func() int { return app.Do(http.MethodHead, "/"+since.Code, nil).Status })
	require.Equal(t, before, describe(user))
}

func TestARestoreSetsOldJournalsAsideAndRefusesOtherFiles(t *testing.T) {
	t.Parallel()
	install, file := harness.Install(t), filepath.Join(t.TempDir(), "saved.db")
	require.Contains(t, harness.InstallOn(t, "").Run("backup", file).Stderr, "there is no database")
	install.MustRun("migrate")
	install.MustRun("backup", file)
	node := install.Serve()
	node.Signal(os.Kill)
	node.Wait()
	install.MustRun("restore", file)
	for folder, journals := range map[string]int{"journal": 0, "journal-before-restore": 1} {
		entries, err := os.ReadDir(filepath.Join(install.DataDir, folder))
		require.NoError(t, err)
		require.Len(t, entries, journals)
	}

	install.MustRun("user", "add", "pat@example.com")
	saved, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, content := range [][]byte{nil, []byte("not a database"), saved[:len(saved)/2]} {
		require.NoError(t, os.WriteFile(file, content, 0o600))
		require.Contains(t, install.Run("restore", file, "--overwrite").Stderr, "cannot read")
	}
	install.MustRun("login-link", "pat@example.com")
}

func TestHourlyBackupsAreRotated(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o600))
	app := harness.Start(t, "--role=app")
	start := time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
	app.Clock.Freeze(start)
	app.Another("--role=worker", "--backup-dir="+folder, "--backups-kept=2")
	for hour, want := range []string{"00", "00 01", "01 02"} {
		app.Clock.Freeze(start.Add(time.Duration(hour) * time.Hour))
		harness.Eventually(t, " "+want, func() (hours string) {
			files, _ := filepath.Glob(filepath.Join(folder, "terse-*"))
			for _, file := range files {
				hours += " " + filepath.Base(file)[len("terse-20400101T"):][:2]
			}
			return hours
		})
	}
	require.FileExists(t, filepath.Join(folder, "notes.txt"))
}

func TestCopyMovesAWholeInstallationToPostgres(t *testing.T) {
	t.Parallel()
	target := harness.NewDatabase(t)
	app := harness.InstallOn(t, "").Start(support.SameHost, "--no-rate-limits")
	user := app.Premium("pat@example.com")
	describe := fillForCopying(t, app, user)
	newest := user.Shorten("https://example.com/newest")
	user.Delete(newest.Code).Expect(http.StatusNoContent)
	before := describe(user)
	app.Stop()

	result := app.Run("copy", "--to", target)
	require.Contains(t, result.Stdout, "the counts agree", result.Stderr)
	require.Contains(t, result.Stderr, "links: 44 of 44")
	require.Contains(t, app.Run("copy", "--to", target).Stderr, "already has data")

	moved := harness.InstallOn(t, target).Start(support.SameHost, "--no-rate-limits")
	user = user.On(moved.Client)
	require.Equal(t, before, describe(user))
	require.Greater(t, user.Shorten("https://example.com/next").ID, newest.ID, "a deleted link's id is not given again")
	user.Create(harness.Fields{"long_url": support.NumberedPage(3)}).Expect(http.StatusOK)
	moved.User("sam@example.com")
	moved.MustRun("doctor")
}

// The first release's database has a record in every table.
func TestBackupAndCopyCarryEveryKindOfRecord(t *testing.T) {
	t.Parallel()
	prefix := filepath.Join(support.ReleasedFolder, "1.0.0", "sqlite")
	saved := readReleased(t, prefix)
	// A restore ends sign-ins and forgets the day's visitors, and a folded journal leaves no row.
	for _, table := range []string{"sessions", "login_links", "visitor_keys", "visitors", "journals"} {
		delete(saved.Rows, table)
	}
	requireWhole := func(t *testing.T, install *harness.Installation) {
		app := install.Start("--role=app", "--base-url="+saved.BaseURL, "--anonymous", "--fetch-pages", "--no-rate-limits")
		app.Clock.Freeze(saved.At)
		saved.requireIn(t, app)
		app.MustRun("doctor")
	}
	t.Run("backup", func(t *testing.T) {
		file, restored := filepath.Join(t.TempDir(), "saved.db"), harness.Install(t)
		support.LoadReleased(t, harness.InstallOn(t, ""), prefix).MustRun("backup", file)
		restored.MustRun("restore", file)
		requireWhole(t, restored)
	})
	t.Run("copy", func(t *testing.T) {
		target := harness.NewDatabase(t)
		support.LoadReleased(t, harness.InstallOn(t, ""), prefix).MustRun("copy", "--to", target)
		requireWhole(t, harness.InstallOn(t, target))
	})
}

func TestRestoringABackupTwiceRepeatsNoCode(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Shorten(support.SomePage)
	file := filepath.Join(t.TempDir(), "saved.db")
	app.MustRun("backup", file)
	codeAfterRestore := func() string {
		install := harness.Install(t)
		install.MustRun("restore", file)
		return user.On(install.Start().Client).Shorten(support.NumberedPage(1)).Code
	}
	require.NotEqual(t, codeAfterRestore(), codeAfterRestore())
}
