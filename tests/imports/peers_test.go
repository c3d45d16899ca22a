package imports

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"terse/tests/support"
)

// The shapes are those of each product's API for listing links. The values are made up.
func TestOtherShortenersAnswersImport(t *testing.T) {
	t.Parallel()
	const nextPage = "one page of a longer list"
	for name, want := range map[string]struct {
		file             string
		links, unread    []string
		skipped, changed map[int]string
		note             string
		visits           map[string]int
	}{
		"Bitly": {
			file: `{
  "links": [
    {"id": "bit.ly/3abcD", "link": "https://go.example.com/3abcD", "long_url": "https://example.com/menu", "archived": false,
     "custom_bitlinks": ["https://go.example.com/menu", "https://go.example.com/carte"], "tags": ["food"], "deeplinks": [],
     "created_at": "2019-08-31T03:13:46+0000", "references": {"group": "https://api-ssl.bitly.com/v4/groups/B1"}},
    {"link": "https://bit.ly/gone", "long_url": "https://example.com/gone", "is_deleted": true}
  ],
  "pagination": {"next": "https://api-ssl.bitly.com/v4/groups/B1/bitlinks?search_after=x", "size": 2}
}`,
			links:  []string{"menu | /menu |  | [food] | 2019-08-31T03:13:46Z | never | 0"},
			unread: []string{"deeplinks", "id", "references"}, skipped: map[int]string{2: "deleted"}, note: nextPage,
			visits: map[string]int{"3abcD": 302, "menu": 302, "carte": 302, "3abcd": 404},
		},
		"Dub": {
			file: `[{"domain": "dub.sh", "key": "Plan", "shortLink": "https://dub.sh/Plan", "url": "https://example.com/plan", "password": null,
				"expiresAt": "2090-01-01T00:00:00.000Z", "tags": [{"id": "t1", "name": "sales", "color": "red"}], "clicks": 4, "geo": null},
				{"domain": "dub.sh", "key": "geo", "shortLink": "https://dub.sh/geo", "url": "https://example.com/geo",
				 "geo": {"DE": "https://example.de"}},
				{"domain": "dub.sh", "key": "_root", "shortLink": "https://dub.sh", "url": "https://example.com/"}]`,
			links:  []string{"Plan | /plan |  | [sales] | now | 2090-01-01T00:00:00Z | 4", "geo | /geo |  | [] | now | never | 0"},
			unread: []string{"geo"}, skipped: map[int]string{3: "root"}, changed: map[int]string{2: "“geo” was not read"}, note: "dub.sh",
			visits: map[string]int{"pLAN": 302},
		},
		"Dub as CSV": {
			file:  "Short link,Destination URL\nhttps://dub.sh/Plan,https://example.com/plan\n",
			links: []string{"Plan | /plan |  | [] | now | never | 0"}, note: "dub.sh", visits: map[string]int{"plan": 302},
		},
		"Shlink": {
			file: `{"shortUrls": {"data": [
				{"shortCode": "spent", "shortUrl": "https://s.test/spent", "longUrl": "https://example.com/0",
				 "visitsSummary": {"total": 328, "bots": 0},
				 "meta": {"validSince": null, "validUntil": null, "maxVisits": 100}, "domain": null, "hasRedirectRules": false},
				{"shortCode": "later", "shortUrl": "https://s.test/later", "longUrl": "https://example.com/1", "hasRedirectRules": true,
				 "meta": {"validSince": "2089-01-01T00:00:00+02:00", "validUntil": "2090-01-01T00:00:00+02:00", "maxVisits": null}}],
				"pagination": {"currentPage": 1, "pagesCount": 58, "totalItems": 115}}}`,
			links:  []string{"spent | /0 |  | [] | now | never | 328", "later | /1 |  | [] | now | 2089-12-31T22:00:00Z | 0"},
			unread: []string{"hasRedirectRules", "visitsSummary.bots"}, changed: map[int]string{2: "“hasRedirectRules”"}, note: nextPage,
			visits: map[string]int{"spent": 410, "later": 404},
		},
		"Kutt": {
			file: `{"limit": 10, "skip": 0, "total": 3, "data": [
				{"address": "tea", "banned": false, "link": "https://kutt.it/tea", "password": false, "target": "https://example.com/0",
				 "expire_in": "2090-01-01T00:00:00.000Z", "visit_count": 7},
				{"address": "bad", "banned": true, "link": "https://kutt.it/bad", "password": false, "target": "https://example.com/1"},
				{"address": "locked", "banned": false, "link": "https://kutt.it/locked", "password": true, "target": "https://example.com/2"}]}`,
			links:   []string{"tea | /0 |  | [] | now | 2090-01-01T00:00:00Z | 7", "bad | /1 |  | [] | now | never | 0"},
			skipped: map[int]string{3: "has a password"}, changed: map[int]string{2: "blocked"}, note: "“limit”, “skip” and “total”",
			visits: map[string]int{"tea": 302, "bad": 403, "locked": 404},
		},
		"Kutt's table": {
			file: "id,address,description,banned,password,expire_in,target,visit_count\n" +
				"1,tea,NULL,0,NULL,NULL,https://example.com/0,7\n2,old,NULL,f,NULL,2001-01-01 00:00:00+00,https://example.com/1,0\n",
			links: []string{"tea | /0 |  | [] | now | never | 7"}, unread: []string{"id"}, skipped: map[int]string{3: "in the past"},
		},
		"YOURLS": {
			file: `{"links": {"link_1": {"shorturl": "https://sho.rt/3e", "url": "https://example.com/0", "title": "One",
				"timestamp": "2025-01-14 09:12:45", "ip": "192.0.2.1", "clicks": "12"},
				"link_2": {"shorturl": "https://sho.rt/3E", "url": "https://example.com/1"}}, "stats": {"total_links": "9"}, "statusCode": 200}`,
			links:  []string{"3e | /0 | One | [] | 2025-01-14T09:12:45Z | never | 12", "3E | /1 |  | [] | now | never | 0"},
			unread: []string{"ip"}, note: nextPage,
		},
		"Rebrandly": {
			file: `[{"title": "One", "slashtag": "one", "destination": "https://example.com/0", "shortUrl": "rebrand.ly/one", "clicks": 3,
				"domain": {"id": "8f1", "fullName": "rebrand.ly"}, "status": "active"}]`,
			links: []string{"one | /0 | One | [] | now | never | 3"}, unread: []string{"domain.id"}, note: "have rebrand.ly,",
		},
		"Short.io": {
			file: `{"count": 3, "nextPageToken": null, "links": [
				{"originalURL": "https://example.com/0", "path": "one", "shortURL": "https://s.gy/one",
				 "expiresAt": 3786912000000, "hasPassword": false},
				{"originalURL": "https://example.com/1", "path": "brief", "ttl": "2090-01-01T00:00:00Z"},
				{"originalURL": "https://example.com/2", "path": "locked", "hasPassword": true}]}`,
			links:  []string{"one | /0 |  | [] | now | 2090-01-01T00:00:00Z | 0", "brief | /1 |  | [] | now | never | 0"},
			unread: []string{"ttl"}, skipped: map[int]string{3: "has a password"}, changed: map[int]string{2: "“ttl” was not read"}, note: "s.gy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, pat := support.StartPremium(t)
			since := app.Clock.Now()
			done := support.ImportFile(t, pat, want.file)
			support.RequireRemarks(t, want.skipped, done.Skipped)
			support.RequireRemarks(t, want.changed, done.Changed)
			require.ElementsMatch(t, want.links, sampleLines(pat, since))
			require.ElementsMatch(t, want.unread, done.Unread)
			require.Contains(t, strings.Join(done.Notes, " "), want.note)
			for code, status := range want.visits {
				app.Visit(code).Expect(status)
			}
		})
	}
}

func TestAnUnreadEndLimitOrBanIsNamedOnItsRow(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, "url,Ablauf,Visit limit,isActive,Updated at,status\n"+
		support.NumberedPage(2)+",31.01.2020\n"+support.NumberedPage(3)+",,5\n"+
		support.NumberedPage(4)+",,,false\n"+support.NumberedPage(5)+",,,,,Draft\n"+
		support.NumberedPage(6)+",,0,true,2020-01-31,active\n")
	require.Equal(t, 5, done.Created)
	support.RequireRemarks(t, map[int]string{2: "“Ablauf”", 3: "“Visit limit”", 4: "“isActive”", 5: `"Draft"`}, done.Changed)
}

func TestAnUnreadEndLimitOrBanIsFoundWithinJSONObjects(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, `[
		{"url": "https://example.com/1", "settings": {"access": {"expires": "2020-01-31"}}},
		{"url": "https://example.com/2", "options": {"enabled": false}},
		{"url": "https://example.com/3", "singleUse": true},
		{"url": "https://example.com/4", "settings": {"access": {"expires": null}}, "options": {"enabled": true}, "singleUse": false}]`)
	require.Equal(t, 4, done.Created)
	support.RequireRemarks(t, map[int]string{1: "“settings.access.expires”", 2: "“options.enabled”", 3: "“singleUse”"}, done.Changed)
}

func TestRebrandlysForwardedParametersStayForwarded(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	support.ImportFile(t, pat, `[{"slashtag": "one", "destination": "https://example.com/0", "forwardParameters": true}]`)
	app.Visit("one?p=1").ExpectRedirect("https://example.com/0?p=1")
}

func TestANameWithNoHeadingIsNeverGluedOnInSilence(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, "https://example.com/a;one\nhttps://example.com/b;two\n")
	require.Equal(t, []string{"Column 2 has no heading, and was read as the links’ names."}, done.Notes)
	app.Visit("one").ExpectRedirect("https://example.com/a")
	app.Visit("two").ExpectRedirect("https://example.com/b")

	unclear := support.ImportFile(t, pat, "https://example.com/?a=1;three\nhttps://example.com/d\n")
	support.RequireRemarks(t, map[int]string{1: `";three"`}, unclear.Changed)
}

func TestAWorkbookImportsItsHyperlinksAndNamesItsOtherSheets(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	book := excelize.NewFile()
	for _, name := range []string{"Sheet1", "Autumn", "Secret", "Blank"} {
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		if name != "Blank" {
			require.NoError(t, book.SetSheetCol(name, "A1", &[]string{"url", "Brochure.pdf", support.SomePage + "/shown"}))
			require.NoError(t, book.SetSheetCol(name, "B1", &[]string{"alias", "brochure", "stale"}))
		}
	}
	require.NoError(t, book.SetSheetVisible("Secret", false))
	require.NoError(t, book.SetCellHyperLink("Sheet1", "A2", "https://example.com/files/brochure.pdf", "External"))
	require.NoError(t, book.SetCellHyperLink("Sheet1", "A3", support.NumberedPage(3), "External"))
	require.NoError(t, book.SetCellValue("Sheet1", "A50", support.NumberedPage(50)))
	require.NoError(t, book.SetCellValue("Sheet1", "C50", "far down the margin"))
	file, err := book.WriteToBuffer()
	require.NoError(t, err)

	done := support.ImportFile(t, pat, file.String())
	app.Visit("brochure").ExpectRedirect("https://example.com/files/brochure.pdf")
	app.Visit("stale").ExpectRedirect(support.NumberedPage(3))
	support.RequireRemarks(t, map[int]string{3: "its hyperlink"}, done.Changed)
	require.Contains(t, pat.Get(done.Path()+"/report.csv").Body, ","+support.NumberedPage(3)+",stale")
	require.Equal(t, []string{"Column 3"}, done.Unread)
	require.Len(t, done.Notes, 2)
	require.Contains(t, done.Notes[0], "and not “Autumn”.")
	require.Contains(t, done.Notes[1], "“Secret”")
}

func TestAGeneratedCodeOutlivesItsRowsCustomName(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	app.Premium("sam@example.com").Alias("sams", support.SomePage)
	pat.Alias("mine", support.NumberedPage(4))
	file := "Link,Custom Link,Destination URL,Max clicks\n" +
		"bit.ly/3aA,bit.ly/sams," + support.NumberedPage(2) + "\nbit.ly/3bB,bit.ly/admin," + support.NumberedPage(3) + "\n" +
		"bit.ly/3cC,bit.ly/mine," + support.NumberedPage(4) + "\nbit.ly/3dD,bit.ly/3aA," + support.NumberedPage(2) + "\n" +
		"bit.ly/3eE,bit.ly/mine," + support.NumberedPage(4) + ",1\n"
	done := support.ImportFile(t, pat, file)
	support.RequireRemarks(t, map[int]string{2: `"sams" was left out`, 3: `"admin" was left out`}, done.Changed)
	support.RequireRemarks(t, map[int]string{4: `"3cC" was added`, 5: `"3dD" was added`, 6: `"3eE" was left out`}, done.Skipped)
	for code, page := range map[string]int{"3aA": 2, "3bB": 3, "3cC": 4, "3dD": 2} {
		app.Visit(code).ExpectRedirect(support.NumberedPage(page))
	}
	app.Visit("3eE").Expect(http.StatusNotFound)
	require.Equal(t, "mine", pat.Link("3cC").Code)
	require.Zero(t, support.ImportFile(t, pat, file).Created)
	require.Equal(t, 3, pat.Me().URLCount)
}
