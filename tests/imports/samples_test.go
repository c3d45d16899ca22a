package imports

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/repo"
	"terse/tests/support"
)

// sampleLines gives each link as its name, destination, title, tags, creation date, expiry and earlier clicks.
func sampleLines(user *harness.User, since time.Time) (lines []string) {
	for _, link := range linkRecords(user) {
		created, expiry := fmt.Sprint(link["created_at"]), fmt.Sprint(link["expiration_date"])
		if created >= since.Format(time.DateOnly) {
			created = "now"
		}
		lines = append(lines, fmt.Sprintf("%v | %v | %v | %v | %s | %s | %v", link["code"],
			strings.TrimPrefix(fmt.Sprint(link["long_url"]), "https://example.com"),
			link["title"], link["tags"], created, strings.Replace(expiry, "<nil>", "never", 1), link["imported_clicks"]))
	}
	return lines
}

func TestOtherShortenersFilesImport(t *testing.T) {
	t.Parallel()
	const (
		shop, plan, docs = "/shop?utm_source=mail&ids=1,2,3#offers", "/files/q1%20plan.pdf", "/docs?cols=id|name&draft"
		sale             = `Spring sale, "early bird"`
		root             = "root of a domain"
	)
	for name, want := range map[string]struct {
		links   []string
		skipped map[int]string
		// visits maps more names to their paths, or to nothing.
		visits map[string]string
	}{
		"shlink.csv": {links: []string{
			"aB3xZ | /pricing | Pricing | [sales] | 2025-01-14T09:12:45Z | never | 128",
			"spring-sale | " + shop + " | " + sale + " | [sales mail 2025] | 2025-02-04T04:40:02Z | never | 2041",
			"Q7mPd | " + plan + " |  | [] | 2025-03-30T01:15:00Z | never | 0",
			"docs/start | " + docs + " | Getting started | [docs] | 2025-04-21T12:35:31Z | never | 17",
			"café | /café/menu | Café menu | [food été] | 2025-06-01T10:30:10Z | never | 9",
		}, skipped: map[int]string{6: `"spring-sale" is taken`},
			visits: map[string]string{
				"aB3xZ": "/pricing", "ab3xz": "", "caf%C3%A9": "/caf%C3%A9/menu",
				"aB3xZ?ref=mail": "/pricing?ref=mail", "docs/start": docs,
			}},
		"dub.csv": {links: []string{
			"x7Kp2Qa | /pricing |  | [] | 2025-01-14T09:12:45Z | never | 128",
			"spring-sale | " + shop + " |  | [] | 2025-02-04T04:40:02.318Z | never | 2041",
			"Plan | " + plan + " |  | [] | 2025-03-30T01:15:00.007Z | never | 0",
			"docs/start | " + docs + " |  | [] | 2025-04-21T12:35:31.95Z | never | 17",
			"team | /café/menu |  | [] | 2025-06-01T10:30:10.421Z | never | 9",
		}, skipped: map[int]string{6: root}, visits: map[string]string{"Plan": plan, "Plan?ref=mail": plan}},
		"dub-all-columns.csv": {links: []string{
			"x7Kp2Qa | /pricing |  | [sales] | 2025-01-14T09:12:45Z | never | 128",
			"spring-sale | " + shop + " |  | [sales mail 2025] | 2025-02-04T04:40:02.318Z | never | 2041",
			"Plan | " + plan + " |  | [] | 2025-03-30T01:15:00.007Z | never | 0",
			"docs/start | " + docs + " |  | [docs] | 2025-04-21T12:35:31.95Z | never | 17",
			"team | /café/menu |  | [@team] | 2025-06-01T10:30:10.421Z | never | 9",
		}, skipped: map[int]string{6: root}},
		"yourls.csv": {links: []string{
			"1 | /pricing |  | [] | now | never | 128",
			"springsale | " + shop + " |  | [] | now | never | 2041",
			"3e | " + plan + " |  | [] | now | never | 0",
			"3E | " + docs + " |  | [] | now | never | 17",
			"007 | /outlet |  | [] | now | never | 5",
			"menu | /café/menu |  | [] | now | never | 9",
		}, visits: map[string]string{"3e": plan, "3E": docs, "007": "/outlet", "7": ""}},
		"yourls-table.csv": {links: []string{
			"1 | /pricing | Pricing | [] | 2025-01-14T09:12:45Z | never | 128",
			"springsale | " + shop + " | " + sale + " | [] | 2025-02-03T23:40:02Z | never | 2041",
			"3e | " + plan + " |  | [] | 2025-03-30T01:15:00Z | never | 0",
			"3E | " + docs + " | Getting started | [] | 2025-04-21T18:05:31Z | never | 17",
			"menu | /café/menu | Café menu | [] | 2025-06-01T12:30:10Z | never | 9",
		}},
		"rebrandly.csv": {links: []string{
			"k3v9w1a | /pricing |  | [] | 2025-01-14T09:12:45Z | never | 0",
			"SpringSale | " + shop + " |  | [] | 2025-02-04T04:40:02Z | never | 0",
			"q1_plan | " + plan + " |  | [] | 2025-03-30T01:15:00Z | never | 0",
			"start | " + docs + " |  | [] | 2025-04-21T12:35:31Z | never | 0",
			"menu | /café/menu |  | [] | 2025-06-01T10:30:10Z | never | 0",
		}},
		"bitly.csv": {links: []string{
			"3aB9xYz | /pricing | Pricing | [] | 2025-01-14T00:00:00Z | never | 128",
			"spring-sale | " + shop + " | " + sale + " | [] | 2025-02-03T00:00:00Z | never | 2041",
			"3Zt7Vw1 | " + plan + " |  | [] | 2025-03-30T00:00:00Z | never | 0",
			"Start | " + docs + " | Getting started | [] | 2025-04-11T00:00:00Z | never | 17",
			"4Cc8FfG | /café/menu | Café menu | [] | 2025-12-01T00:00:00Z | never | 9",
		}, skipped: map[int]string{6: "deleted"},
			visits: map[string]string{"4Kq2LmN": shop, "spring-sale": shop, "4Hh5RsD": docs, "outlet": "", "3Pp0UuE": ""}},
		"bitly-older.csv": {links: []string{
			"3aB9xYz | /pricing | Pricing | [] | 2022-01-14T00:00:00Z | never | 128",
			"spring-sale | " + shop + " | " + sale + " | [] | 2022-02-03T00:00:00Z | never | 2041",
			"3Zt7Vw1 | " + plan + " |  | [] | 2022-03-30T00:00:00Z | never | 0",
			"Start | " + docs + " | Getting started | [] | 2022-04-11T00:00:00Z | never | 17",
			"4Cc8FfG | /café/menu | Café menu | [] | 2022-12-01T00:00:00Z | never | 9",
		}, visits: map[string]string{"4Kq2LmN": shop}},
		"plain.csv": {links: []string{
			"pricing | /pricing | Pricing | [sales] | now | never | 0",
			"spring-sale | " + shop + " | " + sale + " | [sales mail 2025] | now | 2035-04-01T00:00:00Z | 0",
			"(generated) | " + plan + " |  | [] | now | never | 0",
			"start | " + docs + " | Getting started | [docs] | now | 2035-03-01T06:30:00Z | 0",
			"menu | /café/menu | Café menu | [food été] | now | 2035-12-31T23:59:59Z | 0",
		}, skipped: map[int]string{7: "in the past"}, visits: map[string]string{"PRICING": "/pricing"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := string(repo.ReadCase(t, "imports/"+name))
			app, pat := support.StartPremium(t)
			since := app.Clock.Now()
			support.RequireRemarks(t, want.skipped, support.ImportFile(t, pat, file).Skipped)
			for i, line := range want.links {
				want.links[i] = strings.Replace(line, "(generated)", fmt.Sprint(linkRecords(pat)[i]["code"]), 1)
			}
			require.Equal(t, want.links, sampleLines(pat, since))
			for code, path := range want.visits {
				if path == "" {
					app.Visit(code).Expect(http.StatusNotFound)
				} else {
					app.Visit(code).ExpectRedirect("https://example.com" + path)
				}
			}

			require.Zero(t, support.ImportFile(t, pat, file).Created)
			require.Equal(t, want.links, sampleLines(pat, since))
			require.NotContains(t, storedRowsText(t, app, "links"), "192.0.2.")
		})
	}
}

func storedRowsText(t *testing.T, app *harness.App, table string) string {
	t.Helper()
	var rows []map[string]any
	require.NoError(t, app.Server.DB.Read(t.Context()).Table(table).Find(&rows).Error)
	return fmt.Sprint(rows)
}

func TestImportedRowsLandOnTheWorkspacesOwnDomains(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	support.AddDomain(pat, "unverified.example.org")
	support.HoldDomain(t, app.Premium("sam@example.com"), dns, "sams.example.org")

	done := support.ImportFile(t, pat, `shortUrl,longUrl
https://GO.example.org/sale,https://example.com/0
s.example.com/sale,https://example.com/1
https://unverified.example.org/two,https://example.com/2
https://sams.example.org/three,https://example.com/3
`)
	support.RequireRemarks(t, map[int]string{4: "unverified.example.org is not verified yet"}, done.Skipped)
	support.VisitorOf(app, support.CustomHost).Visit("sale").ExpectRedirect(support.NumberedPage(0))
	app.Visit("sale").ExpectRedirect(support.NumberedPage(1))
	app.Visit("two").Expect(http.StatusNotFound)
	app.Visit("three").ExpectRedirect(support.NumberedPage(3))
	support.VisitorOf(app, "sams.example.org").Visit("three").Expect(http.StatusNotFound)
}
