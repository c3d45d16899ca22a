package imports

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAnImportSurvivesAKill(t *testing.T) {
	t.Parallel()
	// The first batch needs no lookup, and the second is held up by a source that never answers.
	source, install := fakes.NewURLhaus(t), harness.Install(t)
	source.Fail(1000, fakes.Slow)
	install.MustRun("allow", "add", "example.com")
	doomed := install.Serve(source.Flags()...)
	pat := doomed.User("pat@example.com", "--tier", "premium")
	file := numberedRows(3) + strings.Repeat(",blank\n", 197)
	for i := range 200 {
		file += strings.Replace(support.NumberedPage(i), ".com", ".org", 1) + "\n"
	}
	started := support.StartImport(pat, file)
	harness.Eventually(t, true, func() bool { return len(source.Asked()) > 0 })
	require.Equal(t, 3, support.ReadImport(pat, started).Created)
	doomed.Signal(os.Kill)
	doomed.Wait()

	app := install.Start()
	app.Clock.Advance(time.Minute)
	pat = pat.On(app.Client)
	done := support.AwaitImport(t, pat, started)
	require.Equal(t, 203, done.Created)
	require.Len(t, done.Skipped, 197)
	require.Equal(t, 203, pat.Me().URLCount)
	app.MustRun("doctor")
}

func TestWorkersWhoseLeasesRunOutMakeNothingTwice(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	app.Another()
	app.Another()
	started := support.StartImport(pat, numberedRows(2000))
	harness.Drains(t, func() int {
		app.Clock.Advance(10 * time.Second)
		return 2000 - support.ReadImport(pat, started).Created
	})
	done := support.AwaitImport(t, pat, started)
	require.Equal(t, 2000, done.Created)
	require.Empty(t, done.Skipped)
	require.Equal(t, 2000, pat.Me().URLCount)
}

func TestAnImportEndsWhenItIsStoppedOrItsUserLosesTheirRole(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--no-rate-limits", "--role=app")
	crew := support.NewTeam(t, app, "")
	stopped, orphaned := support.StartImport(crew.Owner, numberedRows(3)), support.StartImport(crew.Editor, numberedRows(3))
	crew.Owner.Do(http.MethodPost, stopped.Path()+"/stop", nil).Expect(http.StatusNoContent)
	crew.Owner.Do(http.MethodPatch, support.MemberPath(crew.Editor), harness.Fields{"role": "viewer"})
	require.Equal(t, "viewer", support.RolesIn(crew.Owner)[crew.Editor.Email])

	app.Another("--role=worker")
	harness.Eventually(t, "failed", func() string { return support.ReadImport(crew.Owner, orphaned).Status })
	require.Contains(t, support.ReadImport(crew.Owner, orphaned).Error, "may no longer make links")
	require.Contains(t, support.ReadImport(crew.Owner, stopped).Error, "stopped")
	require.Zero(t, crew.Owner.Me().URLCount)
	require.Zero(t, support.CountRows(t, app, "import_batches"))
}

func TestImportsAreKeptFewAndBriefly(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--role=app")
	var all []support.FileImport
	for range 20 {
		all = append(all, support.StartImport(pat, numberedRows(1)))
	}
	require.Contains(t, support.SendFile(pat, "", numberedRows(1)).ExpectProblem(http.StatusConflict, "conflict"), "20 imports")

	app.Another("--role=worker")
	support.AwaitImport(t, pat, all[19])
	support.ImportFile(t, pat, numberedRows(1))
	pat.Get(all[0].Path()).Expect(http.StatusNotFound)
	require.Equal(t, 20, support.CountRows(t, app, "imports"))

	app.Clock.Advance(7 * support.OneDay)
	harness.Eventually(t, 0, func() int {
		app.Clock.Advance(time.Hour)
		return support.CountRows(t, app, "imports") + support.CountRows(t, app, "import_batches")
	})
	require.Equal(t, 1, pat.Me().URLCount)
}

func TestAFileThatCannotBeImportedIsRefusedWhole(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for file, cause := range map[string]string{
		"":                                    "no rows",
		"url,alias\n":                         "no rows",
		"title,tags\nNo,address\n":            "heading “url”",
		numberedRows(300) + "a.com,caf\xe9\n": "Line 302 is not valid UTF-8",
	} {
		require.Contains(t, support.SendFile(pat, "", file).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), cause)
	}
	require.Contains(t, support.SendFile(pat, "", strings.Repeat("a.com\n", 200_001)).
		ExpectProblem(http.StatusRequestEntityTooLarge, "too-large"), "200,000")

	// The refusal comes before the body, which is never sent.
	connection := dial(t, app)
	_, err := connection.Write([]byte("POST /v1/imports HTTP/1.1\r\nHost: " + connection.RemoteAddr().String() +
		"\r\nAuthorization: Bearer " + pat.Key + "\r\nContent-Length: 52428801\r\n\r\n"))
	require.NoError(t, err)
	answer, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(t, err)
	defer answer.Body.Close()
	problem, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusRequestEntityTooLarge, answer.StatusCode)
	require.Contains(t, string(problem), "50 MiB")

	require.Zero(t, support.CountRows(t, app, "imports")+support.CountRows(t, app, "import_batches")+pat.Me().URLCount)
}

func dial(t *testing.T, app *harness.App) net.Conn {
	t.Helper()
	address, err := url.Parse(app.URL)
	require.NoError(t, err)
	connection, err := net.Dial("tcp", address.Host)
	require.NoError(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	return connection
}

func TestImportAndExportFromTheCommandLine(t *testing.T) {
	t.Parallel()
	install := harness.Install(t)
	install.MustRun("user", "add", "pat@example.com", "--tier", "premium")
	file := writeFile(t, "links.csv", "url,alias,expires\n"+support.SomePage+",good,1/2/2040\nnot a url,bad\n")

	unclear := install.Run("import", "pat@example.com", file)
	require.Equal(t, 1, unclear.Code)
	require.Empty(t, unclear.Stdout)
	require.Regexp(t, `^terse: .*1/2/2040.*--date-order dmy.*\n$`, unclear.Stderr)

	require.Regexp(t, `^Row 3, skipped: .*not a url.*\n2 rows: 1 created, 0 already here, 1 skipped\.$`,
		install.MustRun("import", "pat@example.com", file, "--date-order", "dmy"))
	exported := install.MustRun("export", "pat@example.com")
	require.Regexp(t, `^url,alias,title,tags,expires,.*\n`+support.SomePage+`,good,,,2040-02-01T23:59:59Z,.*$`, exported)
	require.Contains(t, install.MustRun("import", "pat@example.com", writeFile(t, "again.csv", exported)), "0 created, 1 already here")
	require.Contains(t, install.Run("import", "pat@example.com", writeFile(t, "more.csv", "url,Budget\n"+support.SomePage+",12\n")).Stderr,
		`Left out 1 column: ["Budget"]`)
}
