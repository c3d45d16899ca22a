package imports

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const (
	logHeadings = "click_id,click_time,shorturl,referrer,user_agent,ip_address,country_code\n"
	yourlsLinks = "keyword,url,clicks\nurl,https://example.com/a,5\n3E,https://example.com/b,1\n3e,https://example.com/c,0\n"
	// logDay is past the twelfth, so that its spellings leave no doubt.
	logDay = "2026-06-25"
)

// clickLog has a keyword that could pass for a heading.
func clickLog(separator string) (rows string) {
	for _, cells := range [][]string{
		{"1", logDay + " 09:00:07", "url", "direct", harness.BrowserAgent, "81.2.69.142", ""},
		{"2", logDay + " 09:00:07", "url", "https://news.example.com/secret-story", harness.BrowserAgent, "81.2.69.142", "GB"},
		{"3", logDay + " 10:00:00", "url", "direct", support.IPhoneAgent, "2001:db8::7", "FR"},
		{"4", logDay + " 11:00:00", "url", "direct", support.SlackAgent, "198.51.100.4", "US"},
		{"5", logDay + " 12:00:00", "3E", "direct", support.LinuxAgent, "198.51.100.5", "DE"},
	} {
		rows += `"` + strings.Join(cells, `"`+separator+`"`) + "\"\n"
	}
	return rows
}

func logAsJSONLines(t *testing.T) (lines string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(logHeadings + clickLog(","))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		object := map[string]any{"click_id": json.Number(record[0])}
		for i, cell := range record[1:] {
			object[records[0][i+1]] = cell
		}
		line, err := json.Marshal(object)
		require.NoError(t, err)
		lines += string(line) + "\n"
	}
	return lines
}

func startWithYOURLSLinks(t *testing.T) (*harness.App, *harness.User) {
	t.Helper()
	app := harness.Start(t)
	app.Clock.Freeze(support.UTCInstant(t, "2026-07-01 00:00:00"))
	user := app.Premium("pat@example.com")
	support.ImportFile(t, user, yourlsLinks)
	return app, user
}

func requireNoAddresses(t *testing.T, app *harness.App) {
	t.Helper()
	require.NotRegexp(t, `81\.2\.69|198\.51\.100|2001:db8|Firefox/143|secret-story`, support.StoredText(t, app))
}

func TestAClickLogAsItIsSavedGivesTheSameClicks(t *testing.T) {
	t.Parallel()
	clean := logHeadings + clickLog(",")
	for name, file := range map[string]string{
		"clean": clean, "no headings": clickLog(","), "tabs": strings.ReplaceAll(logHeadings, ",", "\t") + clickLog("\t"),
		"with a title":    "\ufeffTable yourls_log\n\n" + strings.ToUpper(strings.ReplaceAll(logHeadings, ",", ";")) + "\n" + clickLog(";"),
		"other dates":     strings.ReplaceAll(strings.ReplaceAll(clean, logDay, "25/06/2026"), "\n", "\r\n"),
		"hashed at first": `"4","` + logDay + ` 11:00:00","url","","-","5f4dcc",""` + "\n" + clickLog(","),
		"JSON lines":      logAsJSONLines(t),
		"ids as decimals": strings.ReplaceAll(clean, `"5",`, `"5.0",`),
		"each row twice":  clean + clickLog(","),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, user := startWithYOURLSLinks(t)
			imported := support.ImportFile(t, user, file)
			require.Equal(t, 5, imported.Created, imported)
			require.Empty(t, imported.Unread)
			require.Contains(t, strings.Join(imported.Notes, " "), "the user agent is a bot’s")
			report := support.AskReport(t, user, "url", "")
			require.Equal(t, []int{3, 2, 1}, []int{report.Clicks, report.Visitors, report.Bots})
			require.Equal(t, map[string]int{"GB": 2, "FR": 1}, report.Countries.ByName())
			require.Equal(t, map[string]int{"Direct": 2, "news.example.com": 1}, report.Referrers.ByName())
			require.Contains(t, user.Get("/v1/urls/url/clicks").Body, logDay+"T09:00:07")
			require.Contains(t, user.Get("/v1/urls/url").Body, `"clicks":3,"imported_clicks":1,`, "the log had four of its five")
			require.Equal(t, []int{1, 0}, []int{user.Link("3E").Clicks, user.Link("3e").Clicks})
			requireNoAddresses(t, app)
		})
	}
}

func TestALaterClickLogAddsOnlyWhatIsNewAndSaysWhatItSkips(t *testing.T) {
	t.Parallel()
	app, user := startWithYOURLSLinks(t)
	other := app.Premium("other@example.com")
	other.Alias("theirs", support.SomePage)
	support.ImportFile(t, user, logHeadings+clickLog(","))
	row := func(id, at, keyword, agent string) string {
		return fmt.Sprintf("%s,%s,%s,direct,%s,198.51.100.9,DE\n", id, at, keyword, agent)
	}
	const at, agent = logDay + " 13:00:00", support.LinuxAgent
	later := support.ImportFile(t, user, logHeadings+clickLog(",")+row("6", at, "3e", agent)+row("7", at, "theirs", agent)+
		row("8", "2099-01-01 00:00:00", "3e", agent)+row("9", "soon", "3e", agent)+row("198.51.100.9", at, "3e", agent)+
		row("10", at, "3e", harness.BrowserAgent)+row("11", "0000-00-00 00:00:00", "3e", agent))
	require.Equal(t, []int{1, 11}, []int{later.Created, later.SkippedCount})
	support.RequireRemarks(t, map[int]string{
		8: `No link is named "theirs"`, 9: "cannot be right", 10: "cannot be read", 11: "not a whole number", 12: "too many cells",
		13: "cannot be",
	}, later.Skipped)
	require.Equal(t, 5, support.AskReport(t, user, "", "").Clicks)
	require.Zero(t, other.Link("theirs").Clicks)
	require.NotContains(t, user.Get(later.Path()+"/report.csv").Expect(http.StatusOK).Body, "198.51")
	requireNoAddresses(t, app)
	app.MustRun("doctor")
}

func TestAClickLogWaitsInTheDashboardWithoutItsAddresses(t *testing.T) {
	t.Parallel()
	app, user := startWithYOURLSLinks(t)
	file := strings.ReplaceAll(logHeadings+clickLog(","), logDay, "5/6/2026")
	require.Contains(t, support.SendFile(user, "", file).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "date_order")

	session := app.SignIn(user)
	session.Open("/app/imports")
	path := support.UploadFile(session, "yourls_log.csv", file).Expect(http.StatusSeeOther).Location
	preview := session.Get(path).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Import 5 clicks"}, support.Shown(preview, "#start"))
	requireNoAddresses(t, app)
	session.Submit(path+"/start", nil).Expect(http.StatusUnprocessableEntity)
	chosen := support.SendForm(t, session, preview, "#mapping", url.Values{"date_order": {"dmy"}})
	require.Len(t, support.Shown(support.LandOn(session, chosen), "#start"), 1, "the script sends each choice, which must start nothing")
	session.Submit(path+"/start", nil).Expect(http.StatusSeeOther)
	user.AwaitClicks("url", 3)
	require.Contains(t, user.Get("/v1/urls/url/clicks").Body, time.Date(2026, 6, 5, 9, 0, 7, 0, time.UTC).Format("2006-01-02T15:04:05"))
	require.Equal(t, []string{"Counted 5", "Already here 0", "Skipped 0"}, support.Shown(session.Get(path).HTML(), ".stat"))
}

func TestAClickLogDoesNotGuessBetweenDomains(t *testing.T) {
	t.Parallel()
	_, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	user.Alias("url", support.SomePage)
	support.AliasOn(user, support.CustomHost, "url", support.SomePage)
	support.AliasOn(user, support.CustomHost, "3E", support.SomePage)
	imported := support.ImportFile(t, user, logHeadings+strings.ReplaceAll(clickLog(","), logDay, daysAgo(2).Format(time.DateOnly)))
	require.Equal(t, 1, user.Get(support.OnCustomHost("3E")).Link().Clicks)
	require.Len(t, imported.Skipped, 4)
	require.Contains(t, imported.Skipped[0].Reason, "several of this workspace’s domains")
}

func TestRowsThatAStrayQuotationMarkTakesInAreReported(t *testing.T) {
	t.Parallel()
	_, user := startWithYOURLSLinks(t)
	links := support.ImportFile(t, user, "keyword\turl\ttitle\na1\texample.com/1\t\"Unclosed\na2\texample.com/2\tMonitor 27\"\n")
	support.RequireRemarks(t, map[int]string{2: "stray quotation mark"}, links.Changed)
	log := support.ImportFile(t, user, fmt.Sprintf("click_id\tclick_time\tshorturl\tuser_agent\n1\t%s\t3e\t\"A\n2\t%[1]s\t3e\tB\"\n", logDay))
	support.RequireRemarks(t, map[int]string{2: "stray quotation mark"}, log.Skipped)
}
