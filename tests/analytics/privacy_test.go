package analytics

import (
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// dumpDatabase returns every stored value.
func dumpDatabase(t *testing.T, app *harness.App) string {
	t.Helper()
	tables, err := app.Server.DB.Read(t.Context()).Migrator().GetTables()
	require.NoError(t, err)
	var dump strings.Builder
	for _, table := range tables {
		var rows []map[string]any
		require.NoError(t, app.Server.DB.Read(t.Context()).Table(table).Find(&rows).Error)
		for _, row := range rows {
			for _, value := range row {
				fmt.Fprintf(&dump, "%s\n", value)
			}
		}
	}
	return dump.String()
}

func dumpFolder(t *testing.T, folder string) string {
	t.Helper()
	var dump strings.Builder
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		dump.Write(data)
		return err
	}))
	return dump.String()
}

func TestStatsKeepNoAddressOrAgentAndSetNoCookie(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.TrustLoopback)
	link := user.Shorten(support.SomePage)
	private := []string{"Build/7Q4Z", "AppleWebKit", "Slackbot", "/inbox", "reader=kim"}
	for _, address := range []string{"193.99.144.80", "2001:db8:85a3::8a2e:370:7334"} {
		private = append(private, address, string(netip.MustParseAddr(address).AsSlice()))
		for _, agent := range []string{support.IPhoneAgent + " Build/7Q4Z", support.SlackAgent} {
			for _, referrer := range []string{"https://mail.example.org/inbox?reader=kim", "http://193.99.144.80/"} {
				answer := support.VisitorAt(app.Client, address).WithHeader("User-Agent", agent).WithHeader("Referer", referrer).Visit(link.Code)
				require.Empty(t, answer.ExpectRedirect(support.SomePage).Header.Values("Set-Cookie"))
			}
		}
	}
	support.AwaitFolded(app.Client, user)

	database := dumpDatabase(t, app)
	require.Contains(t, database, "mail.example.org", "the dump must show what is stored")
	app.Stop()
	for place, content := range map[string]string{"database": database, "data folder": dumpFolder(t, app.DataDir), "log": app.Log.String()} {
		for _, text := range private {
			require.False(t, strings.Contains(content, text), "%q is in the %s", text, place)
		}
	}
}

func TestStatsDetailIsErasedAfterTheTiersDays(t *testing.T) {
	t.Parallel()
	app, free := support.StartFree(t)
	premium := app.Premium("sam@example.com")
	link, kept := free.Shorten(support.SomePage), premium.Shorten(support.SomePage)
	query := "from=" + app.Clock.Now().Format(time.DateOnly)
	support.VisitTimes(app.WithHeader("Referer", "https://old.example/"), link, 3)
	support.VisitTimes(app.WithHeader("Referer", "https://kept.example/"), kept, 1)
	premium.AwaitClicks(kept.Code, 1)
	oldKeys := support.StoredRows[models.VisitorKey](t, app)
	require.Len(t, oldKeys, 1)

	app.Clock.Advance(29 * support.OneDay)
	support.VisitTimes(app.WithHeader("Referer", "https://new.example/"), link, 2)
	free.AwaitClicks(link.Code, 5)
	app.Clock.Advance(support.OneDay)
	require.Equal(t, map[string]int{"old.example": 3, "new.example": 2}, support.AskReport(t, free, link.Code, query).Referrers.ByName())
	harness.Eventually(t, 1, func() int { return len(support.StoredRows[models.Visitor](t, app)) })
	keys := support.StoredRows[models.VisitorKey](t, app)
	require.Len(t, keys, 1, "yesterday's key is kept for visits that are still in a journal")
	require.NotEqual(t, oldKeys[0].Value, keys[0].Value)

	app.Clock.Advance(support.OneDay)
	requireEarlier := func() {
		for _, code := range []string{link.Code, ""} {
			report := support.AskReport(t, free, code, query)
			require.Equal(t, []int{5, 2}, []int{report.Clicks, report.Visitors})
			require.Equal(t, map[string]int{"Earlier": 3, "new.example": 2}, report.Referrers.ByName())
			require.Equal(t, 2, support.AskReport(t, free, code, query+"&browser=Chrome").Clicks)
		}
	}
	requireEarlier()
	harness.Eventually(t, false, func() bool {
		database := dumpDatabase(t, app)
		return strings.Contains(database, "old.example")
	})
	harness.Eventually(t, 0, func() int { return support.CountRows(t, app, "visitor_keys") + support.CountRows(t, app, "visitors") })
	require.Equal(t, map[string]int{"kept.example": 1}, support.AskReport(t, premium, kept.Code, query).Referrers.ByName())

	support.MoveToTier(t, app, free, "premium")
	requireEarlier()
}
