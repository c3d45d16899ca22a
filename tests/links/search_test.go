package links

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestSearchFindsALinkByWhatAPersonWouldPasteOrRemember(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, "xn--bcher-kva.example.org")
	menu := support.Controlled(pat, harness.Fields{
		"custom_alias": "old-carte", "title": "Menü für das Café", "tags": []string{"Été"}, "notes": "Ask Søren", "forward_path": true,
		"long_url": "https://example.com/cr%C3%A8me?table=100%25&utm_medium=paid%20social",
	})
	menu = pat.Edit(menu.Code, harness.Fields{"custom_alias": "essen/münchen"}).Expect(http.StatusOK).Link()
	book := support.AliasOn(pat, "bücher.example.org", "buch", "https://xn--mller-kva.example/one")
	pat.Alias("decoy", "https://example.net/cafeteria")
	support.Controlled(app.Premium("sam@example.com"), harness.Fields{"title": "Menü für das Café"})
	bare := strings.TrimPrefix(app.URL, "http://")

	for want, searches := range map[string][]string{
		menu.Code: {
			menu.ShortURL, menu.ShortURL + "?qr=1", menu.ShortURL + "+", "(" + menu.ShortURL + ").", "<" + menu.ShortURL + ">",
			menu.ShortURL + "/a/b",
			bare + "/essen/münchen", bare + "/ESSEN/mü", "/essen/münchen", "essen/munchen", "old-carte", "/old-carte", app.URL + "/old-carte",
			"cafe menu", "CAFÉ  fur", "cafe\u0301 das", "ｍｅｎｕ", "ete menu", "soren", "crème", "creme example.com", "100%25", "paid social",
		},
		book.Code: {book.ShortURL, "bücher.example.org/buch", "Bücher.example.org", "https://xn--bcher-kva.example.org/", "müller", "muller"},
		"":        {"cafe buch", "%%", "_x_", "https://other.example/buch", app.URL + "/buch"},
	} {
		for _, search := range searches {
			require.Equal(t, want, strings.Join(support.CodesOf(pat.List("q="+url.QueryEscape(search)).Items), " "), search)
		}
	}
	require.Len(t, pat.List("q="+bare).Items, 2)

	pat.Do(http.MethodDelete, harness.LinkPath(menu.Code)+"/names/old-carte", nil).Expect(http.StatusNoContent)
	require.Empty(t, pat.List("q=old-carte").Items)
	support.ImportFile(t, pat, "url,alias,earlier_aliases\n"+support.SomePage+",now,formerly\n")
	require.Equal(t, []string{"now"}, support.CodesOf(pat.List("q=formerl").Items))
}

func TestLinksOfAnEarlierReleaseAreFoundInTheSameWays(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"custom_alias": "first", "title": "Café"})
	pat.Edit("first", harness.Fields{"custom_alias": "second"}).Expect(http.StatusOK)
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return errors.Join(tx.Exec("UPDATE links SET labels = ?", "second\ncafé").Error,
			tx.Exec("INSERT INTO counters (name, value) SELECT 'relabel', max(id) FROM links").Error)
	}))
	require.Empty(t, pat.List("q=cafe").Items)
	found := pat.On(app.Another().Client).List("q=cafe+first").Items
	require.Len(t, found, 1)
	require.Equal(t, link.ID, found[0].ID)
	require.Zero(t, support.CountRows(t, app, "counters WHERE name = 'relabel'"))
}

func TestRepairMakesSearchFindWhatAnOldNodeWroteDuringAnUpgrade(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"custom_alias": "tart", "title": "Crème brûlée", "notes": "Ask Søren"})
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Exec("UPDATE links SET labels = ?", "tart\ncrème brûlée").Error
	}))
	require.Empty(t, pat.List("q=creme+soren").Items)
	app.MustRun("repair")
	require.Equal(t, []string{link.Code}, support.CodesOf(pat.List("q=creme+soren").Items))
}
