package operations

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

var engines = []string{"sqlite", "postgres"}

// releasedData is what a release said of the database that it left.
type releasedData struct {
	At      time.Time
	BaseURL string
	// LateKey opens the account whose clicks are still in the journal.
	LateKey string
	Rows    map[string]int
	Answers []releasedAnswer
	Visits  map[string]string
	// 1.0.0 has neither. Passkey is a fakes.Authenticator.
	LateCity string
	Passkey  json.RawMessage
}

type releasedAnswer struct {
	Key, Path string
	Body      json.RawMessage
}

func readReleased(t *testing.T, prefix string) (saved releasedData) {
	t.Helper()
	require.NoError(t, json.Unmarshal(support.ReadPacked(t, prefix+".answers.gz"), &saved))
	return saved
}

func (saved releasedData) requireIn(t *testing.T, app *harness.App) {
	t.Helper()
	rows := support.RowsByTable(t, app)
	require.Zero(t, rows["unmoved_quarters"])
	require.Positive(t, rows["click_blocks"])
	for table, count := range saved.Rows {
		if table == "link_quarters" { // The answers show that the blocks hold them.
			continue
		}
		require.GreaterOrEqual(t, rows[table], count, table)
	}
	for _, want := range saved.Answers {
		got := app.WithHeader("Authorization", "Bearer "+want.Key).Get(want.Path).Expect(http.StatusOK)
		require.Empty(t, missingFrom(factsOf(t, []byte(got.Body), false), factsOf(t, want.Body, false)), want.Path)
	}
}

func (saved releasedData) requirePasskeyIn(t *testing.T, app *harness.App) {
	t.Helper()
	device := fakes.NewAuthenticator(t, support.PasskeyOrigin)
	require.NoError(t, json.Unmarshal(saved.Passkey, device))
	support.SignInByPasskey(app.Another("--role=app", support.AtPasskeyOrigin), device).Open("/app/links").Expect(http.StatusOK)
}

func forEachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Helper()
	releases, err := os.ReadDir(support.ReleasedFolder)
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { test(t, filepath.Join(support.ReleasedFolder, release.Name())) })
	}
}

// startEverything has the routes that only a setting brings.
func startEverything(t *testing.T) *harness.App {
	t.Helper()
	return harness.Start(t, append(fakes.NewStripe(t).Flags(), "--anonymous")...)
}

func visitReleased(app *harness.App, name string) string {
	client := app.Client
	if path, custom := strings.CutPrefix(name, support.CustomHost+"/"); custom {
		client, name = support.VisitorOf(app, support.CustomHost), path
	}
	answer := client.Visit(name)
	if name == "locked" {
		answer = support.TryPassword(client, name, support.Hostile)
	}
	return fmt.Sprint(answer.Status, " ", answer.Location)
}

func schemaOf(t *testing.T, app *harness.App) (lines []string) {
	t.Helper()
	query := "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL"
	if app.DatabaseURL != "" {
		query = `SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default)
			FROM information_schema.columns WHERE table_schema = 'public'
			UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'`
	}
	require.NoError(t, app.Server.DB.Read(t.Context()).Raw(query).Scan(&lines).Error)
	return slices.Sorted(slices.Values(lines))
}

// The data holds every kind of record.
func TestAReleasesDataOpensWhole(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, folder string) {
		prefix := filepath.Join(folder, engines[0])
		if harness.OnPostgres() {
			prefix = filepath.Join(folder, engines[1])
		}
		saved := readReleased(t, prefix)
		// With no worker, nothing expires or is sent, however old the data is.
		app := support.LoadReleased(t, harness.Install(t), prefix).Start("--role=app",
			"--base-url="+saved.BaseURL, "--anonymous", "--fetch-pages", "--no-rate-limits")
		app.Clock.Freeze(saved.At)

		require.Equal(t, schemaOf(t, harness.Start(t)), schemaOf(t, app))
		delete(saved.Rows, "journals") // Its row goes once it is folded.
		saved.requireIn(t, app)
		late := (&harness.User{Key: saved.LateKey}).On(app.Client)
		late.AwaitClicks("late", 2)
		filter := "country=NZ&referrer=news.example&system=iOS&source=QR+code&city=" + url.QueryEscape(saved.LateCity)
		report := support.AskReport(t, late, "late", filter)
		require.Equal(t, []int{2, 1}, []int{report.Clicks, report.Visitors})

		visits := app.Another("--role=redirect")
		for name, want := range saved.Visits {
			require.Equal(t, want, visitReleased(visits, name), name)
		}
		if saved.Passkey != nil {
			saved.requirePasskeyIn(t, app)
		}
		(&harness.User{Key: saved.LateKey}).On(app.Client).Shorten(support.SomePage)
		app.MustRun("doctor")
	})
}

func TestNoReleasedRouteFieldOrFlagHasGone(t *testing.T) {
	t.Parallel()
	app := startEverything(t)
	description := app.Get("/v1/openapi.json").Expect(http.StatusOK).Body
	current, names := factsOf(t, []byte(description), true), commandLine(app.Installation)
	forEachRelease(t, func(t *testing.T, folder string) {
		released := factsOf(t, support.ReadPacked(t, filepath.Join(folder, "openapi.json.gz")), true)
		require.Empty(t, breaks(current, released))
		for _, change := range [][2]string{
			{`"short_url"`, `"short"`}, {`"used_up"`, `"spent"`}, {`"required":["long_url"]`, `"required":["long_url","title"]`},
		} {
			require.NotEmpty(t, breaks(factsOf(t, []byte(strings.ReplaceAll(description, change[0], change[1])), true), released),
				"%s would go unnoticed", change)
		}
		listed, err := os.ReadFile(filepath.Join(folder, "command-line.txt"))
		require.NoError(t, err)
		require.Subset(t, names, strings.Split(strings.TrimSpace(string(listed)), "\n"))
	})
}

// breaks lists what a release promised and is no longer so, and what its requests would now lack.
func breaks(current, released map[string]bool) []string {
	demand := func(fact string) bool {
		required := strings.Contains(fact, " required =") || strings.HasSuffix(fact, " schema required")
		return required && (strings.Contains(fact, " requestBody ") || strings.Contains(fact, " parameters "))
	}
	found := slices.DeleteFunc(missingFrom(current, released), demand)
	for _, fact := range missingFrom(released, current) {
		holder, _, _ := strings.Cut(fact, " required =")
		operation, _, isParameter := strings.Cut(holder, " parameters ")
		if demand(fact) && (released[holder] || (isParameter && released[operation])) {
			found = append(found, "newly "+fact)
		}
	}
	return found
}

func missingFrom(have, want map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(fact string) bool { return have[fact] })
}

// factsOf flattens JSON into a line for each place and each value. Of an OpenAPI description it keeps
// the paths, with references followed, wording left out, and lists in no order.
func factsOf(t *testing.T, text []byte, description bool) map[string]bool {
	t.Helper()
	var whole any
	require.NoError(t, json.Unmarshal(text, &whole))
	facts := map[string]bool{}
	var walk func(place string, value any)
	walk = func(place string, value any) {
		facts[place] = true
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				switch {
				case description && key == "$ref":
					walk(place, whole.(map[string]any)["components"].(map[string]any)["schemas"].(map[string]any)[filepath.Base(inner.(string))])
				case !description || strings.HasSuffix(place, " properties") ||
					!slices.Contains([]string{"description", "summary", "example", "examples", "tags"}, key):
					walk(place+" "+key, inner)
				}
			}
		case []any:
			for i, inner := range value {
				if object, isObject := inner.(map[string]any); !description {
					walk(fmt.Sprint(place, " ", i), inner)
				} else if isObject && object["name"] != nil {
					walk(fmt.Sprint(place, " ", object["name"]), inner)
				} else {
					walk(place, inner)
				}
			}
		default:
			facts[fmt.Sprint(place, " = ", value)] = true
		}
	}
	if description {
		walk("", whole.(map[string]any)["paths"])
	} else {
		walk("", whole)
	}
	return facts
}

func TestAReleasesExportImportsWhole(t *testing.T) {
	t.Parallel()
	// 1.0.0's is in the tests of imports.
	files, err := filepath.Glob(filepath.Join(support.ReleasedFolder, "*", "sqlite.export.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		app, pat, dns := support.StartWithDNS(t, support.AllowPrivate)
		app.Clock.Freeze(readReleased(t, strings.TrimSuffix(file, ".export.gz")).At)
		support.HoldDomain(t, pat, dns, support.CustomHost)
		released := string(support.ReadPacked(t, file))
		require.Empty(t, support.ImportFile(t, pat, released).Skipped)
		require.Empty(t, missingFrom(cellsOf(t, pat.Get("/v1/export").Body), cellsOf(t, released)))
	}
}

// cellsOf has a line for each cell of an export, but for those that belong to the installation.
func cellsOf(t *testing.T, export string) map[string]bool {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(export)).ReadAll()
	require.NoError(t, err)
	cells := map[string]bool{}
	for _, row := range rows[1:] {
		for i, column := range rows[0] {
			if !slices.Contains([]string{"short_url", "status", "preview_image", "former_addresses"}, column) {
				cells[fmt.Sprint(row[1], " ", column, " = ", row[i])] = true
			}
		}
	}
	return cells
}
