package links

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// bury makes enough newer links that a list finds the earlier ones through its indexes, and waits until all are in those.
func bury(t *testing.T, app *harness.App, user *harness.User) {
	t.Helper()
	for batch := range 11 {
		items := make([]any, 100)
		for i := range items {
			items[i] = harness.Fields{"long_url": support.NumberedPage(100*batch + i)}
		}
		support.BulkResults(support.CreateInBulk(user, items...))
	}
	harness.Drains(t, func() int { return support.CountRows(t, app, "links WHERE in_indexes = FALSE") })
}

func listedCodes(user *harness.User, query string) string {
	return strings.Join(support.CodesOf(user.List(query).Items), " ")
}

func TestAnOldLinkIsFoundByItsShortLinksAndByEachKindOfBlock(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t, "--no-rate-limits")
	root := app.Admin("root@example.com")
	support.HoldDomain(t, pat, dns, support.CustomHost)
	guide := support.AliasOn(pat, support.CustomHost, "guide", support.SomePage)
	support.Controlled(pat, harness.Fields{"custom_alias": "docs", "forward_path": true})
	support.Controlled(pat, harness.Fields{"custom_alias": "detour", "max_clicks": 5, "fallback_url": "https://bad.example.net/"})
	reported := pat.Alias("reported", "https://example.org/")
	bury(t, app, pat)
	pat.Edit("docs", harness.Fields{"custom_alias": "manual"}).Expect(http.StatusOK)

	for search, want := range map[string]string{
		guide.ShortURL: "guide", support.CustomHost: "guide", support.CustomHost + "/gui": "guide",
		app.URL + "/docs/a/b": "manual", app.URL + "/manu": "manual", "/manual": "manual",
	} {
		require.Equal(t, want, listedCodes(pat, "q="+url.QueryEscape(search)), search)
	}
	require.Equal(t, "guide", listedCodes(pat, "domain="+support.CustomHost))
	support.HoldDomain(t, app.Premium("buyer@example.com"), dns, support.CustomHost)
	require.Equal(t, "guide", listedCodes(pat, "status=domain_lost"))
	require.Equal(t, "guide", listedCodes(pat, "status=expired"))

	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.net", "Phishing"))
	support.DecideOn(root, reported, "block_link").Expect(http.StatusOK)
	require.Equal(t, "reported detour", listedCodes(pat, "status=blocked"))
}

func TestPostgreSQLSearchesWithoutItsExtension(t *testing.T) {
	t.Parallel()
	owned := harness.NewDatabase(t)
	address, err := url.Parse(owned)
	require.NoError(t, err)
	guest := "guest_" + strings.TrimPrefix(address.Path, "/")
	owner, err := pgx.Connect(t.Context(), owned)
	require.NoError(t, err)
	_, err = owner.Exec(t.Context(), "CREATE ROLE "+guest+" LOGIN; GRANT ALL ON SCHEMA public TO "+guest)
	require.NoError(t, errors.Join(err, owner.Close(t.Context())))
	address.User = url.User(guest)

	app := harness.InstallOn(t, address.String()).Start("--no-rate-limits")
	require.Zero(t, support.CountRows(t, app, "pg_extension WHERE extname = 'pg_trgm'"))
	pat := app.Premium("pat@example.com")
	pat.Alias("needle", support.SomePage)
	bury(t, app, pat)
	require.Equal(t, "needle", listedCodes(pat, "q=eedl"))
}

func TestWhatAnEarlierReleaseWritesMeanwhileIsListed(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, harness.NewDatabase(t)).Start("--no-rate-limits")
	require.Equal(t, 1, support.CountRows(t, app, "pg_indexes WHERE indexname = 'links_trigrams'"))
	pat := app.Premium("pat@example.com")
	link := pat.Alias("old", support.SomePage)
	bury(t, app, pat)
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		if err := tx.Exec("UPDATE links SET labels = 'old retitled' WHERE code = 'old'").Error; err != nil {
			return err
		}
		return tx.Exec("INSERT INTO click_totals (link_id, clicks) SELECT id, 7 FROM links WHERE code = 'old'").Error
	}))
	require.Equal(t, link.Code, listedCodes(pat, "q=retitled"))
	require.Equal(t, link.Code, listedCodes(pat, "sort=clicks&limit=1"))
}
