package tests

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
)

func TestAnExportKeepsWhoEndedEachLink(t *testing.T) {
	t.Parallel()
	app, pat := startFree(t)
	start := app.Clock.Now()
	pat.Alias("lapsed", somePage)
	app.Clock.Advance(29 * oneDay)
	pat.Alias("endless", somePage)
	soon := app.Clock.Now().Add(time.Hour)
	pat.Create(harness.Fields{"long_url": somePage, "custom_alias": "ended", "expiration_date": soon}).Expect(http.StatusCreated)
	importFile(t, pat, "url,alias,expires\n"+somePage+",far,2999-01-01\n")
	app.Clock.Advance(2 * oneDay)

	for _, format := range []string{"csv", "json"} {
		t.Run(format, func(t *testing.T) {
			other, sam := startFree(t)
			other.Clock.Freeze(app.Clock.Now())
			require.Equal(t, 4, importFile(t, sam, pat.Get("/v1/export?format="+format).Body).Created)
			require.Equal(t, 2, sam.Me().URLCount)

			moveToTier(t, other, sam, "premium")
			require.Nil(t, sam.Link("endless").ExpiresAt)
			require.Equal(t, 2999, sam.Link("far").ExpiresAt.Year())
			require.Equal(t, new(start.Add(30*oneDay)), sam.Link("lapsed").ExpiresAt)
			other.Visit("lapsed").Expect(http.StatusGone)
			other.Visit("ended").Expect(http.StatusGone)
			other.MustRun("doctor")
		})
	}
}

func TestAnExportKeepsEveryNameOfALink(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t)
	first := pat.Shorten(somePage).Code
	for _, name := range strings.Fields("a b c d e f g") {
		pat.Edit(first, harness.Fields{"custom_alias": name}).Expect(http.StatusOK)
	}
	other, sam := startPremium(t)
	require.Empty(t, importFile(t, sam, pat.Get("/v1/export").Body).Changed)
	sam.Edit("g", harness.Fields{"custom_alias": "h"}).Expect(http.StatusOK)
	for _, name := range strings.Fields(first + " c d e f g h") {
		other.Visit(name).ExpectRedirect(somePage)
	}
}

func TestABlockedLinkArrivesBlocked(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	pat.Alias("stopped", "https://blocked.example/a")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), "blocked.example", "Phishing"))

	other, sam := startPremium(t)
	requireRemarks(t, map[int]string{2: "blocked"}, importFile(t, sam, pat.Get("/v1/export").Body).Changed)
	other.Visit("stopped").Expect(http.StatusForbidden)
	other.SignIn(sam).Open(linkPage(sam.Link("stopped")))
	// Anyone can write such a row, so it says nothing about another tenant's link.
	other.Premium("kim@example.com").Alias("free", "https://blocked.example/a")
	other.Visit("free").ExpectRedirect("https://blocked.example/a")
}

func TestAnExportsLinksWaitForTheirDomain(t *testing.T) {
	t.Parallel()
	_, pat, dns := startWithDNS(t)
	holdDomain(t, pat, dns, customHost)
	pat.Alias("sale", somePage)
	aliasOn(pat, customHost, "sale", somePage)
	aliasOn(pat, customHost, "tea", somePage)
	pat.Alias("sams", somePage)
	file := pat.Get("/v1/export").Body

	other, kim, dns := startWithDNS(t)
	other.Premium("sam@example.com").Alias("sams", somePage)
	session := other.SignIn(kim)
	forecast := shown(landOn(session, uploadFile(session, "links.csv", file)), "#forecast li")
	require.Len(t, forecast, 2)
	require.Regexp(t, customHost+" is not one of this workspace’s domains.*And 1 more row like it", forecast[0])
	require.Contains(t, forecast[1], `"sams" is taken`)
	require.Zero(t, kim.Me().URLCount)

	requireRemarks(t, map[int]string{3: customHost, 4: customHost, 5: "taken"}, importFile(t, kim, file).Skipped)
	other.Visit("tea").Expect(http.StatusNotFound)
	holdDomain(t, kim, dns, customHost)
	require.Equal(t, 2, importFile(t, kim, file).Created)
	visitorOf(other, customHost).Visit("sale").ExpectRedirect(somePage)
}

// firstExport is as 1.0.0 wrote it.
const firstExport = `url,alias,title,tags,expires,domain,short_url,status,created_at,clicks,notes,exact_case,` +
	`earlier_aliases,earlier_codes,starts_at,fallback_url,forward_query,password_hash,max_clicks,used_clicks,rules,split
https://example.com/0,tea,NULL,"a,b",2090-01-01T00:00:00Z,,https://t.example/tea,active,2025-01-14T09:12:45Z,9,,,,3aB,,,,,5,,,
https://example.com/1,old,,,ENDED,,https://t.example/old,expired,2025-01-14T09:12:45Z,0,,,,,,,,,,,,
`

func TestTheFirstReleasesExportImports(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	done := importFile(t, pat, strings.Replace(firstExport, "ENDED", app.Clock.Now().Add(-oneDay).Format(time.RFC3339), 1))
	require.Equal(t, 2, done.Created)
	require.Empty(t, done.Changed)
	require.Equal(t, "NULL", pat.Link("tea").Title)
	app.Visit("3aB").ExpectRedirect(numberedPage(0))
	app.Visit("old").Expect(http.StatusGone)
}

func TestAnImportThatTheFirstReleaseStoredIsFinished(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	stored := models.Import{
		WorkspaceID: pat.Actor.WorkspaceID, UserID: &pat.Actor.UserID, Status: models.ImportRunning,
		Total: 2, Created: 1, LeasedUntil: app.Clock.Now(),
		Layout: `{"Columns":[{"Heading":"Short link","Field":"short_url","DayFirst":false,"MonthFirst":false,"Unclear":"","UnclearRow":0},` +
			`{"Heading":"Destination URL","Field":"url","DayFirst":false,"MonthFirst":false,"Unclear":"","UnclearRow":0}],` +
			`"HeadingRow":1,"Delimited":true,"DateOrder":"","Zone":""}`,
	}
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		if err := tx.Create(&stored).Error; err != nil {
			return err
		}
		return tx.Create(&models.ImportBatch{ImportID: stored.ID, Position: 1, Content: `[{"n":3,"c":["dub.sh/Plan","` + somePage + `"]}]`}).Error
	}))
	require.Equal(t, 2, awaitImport(t, pat, fileImport{ID: stored.ID}).Created)
	app.Visit("Plan").ExpectRedirect(somePage)
}
