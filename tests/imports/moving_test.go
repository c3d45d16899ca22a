package imports

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnExportKeepsWhoEndedEachLink(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	start := app.Clock.Now()
	pat.Alias("lapsed", support.SomePage)
	app.Clock.Advance(29 * support.OneDay)
	pat.Alias("endless", support.SomePage)
	soon := app.Clock.Now().Add(time.Hour)
	pat.Create(harness.Fields{"long_url": support.SomePage, "custom_alias": "ended", "expiration_date": soon}).Expect(http.StatusCreated)
	support.ImportFile(t, pat, "url,alias,expires\n"+support.SomePage+",far,2999-01-01\n")
	app.Clock.Advance(2 * support.OneDay)

	for _, format := range []string{"csv", "json"} {
		t.Run(format, func(t *testing.T) {
			other, sam := support.StartFree(t)
			other.Clock.Freeze(app.Clock.Now())
			require.Equal(t, 4, support.ImportFile(t, sam, pat.Get("/v1/export?format="+format).Body).Created)
			require.Equal(t, 2, sam.Me().URLCount)

			support.MoveToTier(t, other, sam, "premium")
			require.Nil(t, sam.Link("endless").ExpiresAt)
			require.Equal(t, 2999, sam.Link("far").ExpiresAt.Year())
			require.Equal(t, new(start.Add(30*support.OneDay)), sam.Link("lapsed").ExpiresAt)
			other.Visit("lapsed").Expect(http.StatusGone)
			other.Visit("ended").Expect(http.StatusGone)
			other.MustRun("doctor")
		})
	}
}

func TestAnExportKeepsEveryNameOfALink(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	first := pat.Shorten(support.SomePage).Code
	for _, name := range strings.Fields("a b c d e f g") {
		pat.Edit(first, harness.Fields{"custom_alias": name}).Expect(http.StatusOK)
	}
	other, sam := support.StartPremium(t)
	require.Empty(t, support.ImportFile(t, sam, pat.Get("/v1/export").Body).Changed)
	sam.Edit("g", harness.Fields{"custom_alias": "h"}).Expect(http.StatusOK)
	for _, name := range strings.Fields(first + " c d e f g h") {
		other.Visit(name).ExpectRedirect(support.SomePage)
	}
}

func TestABlockedLinkArrivesBlocked(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	pat.Alias("stopped", "https://blocked.example/a")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "blocked.example", "Phishing"))

	other, sam := support.StartPremium(t)
	support.RequireRemarks(t, map[int]string{2: "blocked"}, support.ImportFile(t, sam, pat.Get("/v1/export").Body).Changed)
	other.Visit("stopped").Expect(http.StatusForbidden)
	other.SignIn(sam).Open(support.LinkPage(sam.Link("stopped")))
	// Anyone can write such a row, so it says nothing about another tenant's link.
	other.Premium("kim@example.com").Alias("free", "https://blocked.example/a")
	other.Visit("free").ExpectRedirect("https://blocked.example/a")
}

func TestAnExportsLinksWaitForTheirDomain(t *testing.T) {
	t.Parallel()
	_, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	pat.Alias("sale", support.SomePage)
	support.AliasOn(pat, support.CustomHost, "sale", support.SomePage)
	support.AliasOn(pat, support.CustomHost, "tea", support.SomePage)
	pat.Alias("sams", support.SomePage)
	file := pat.Get("/v1/export").Body

	other, kim, dns := support.StartWithDNS(t)
	other.Premium("sam@example.com").Alias("sams", support.SomePage)
	session := other.SignIn(kim)
	forecast := support.Shown(support.LandOn(session, support.UploadFile(session, "links.csv", file)), "#forecast li")
	require.Len(t, forecast, 2)
	require.Regexp(t, support.CustomHost+" is not one of this workspace’s domains.*And 1 more row like it", forecast[0])
	require.Contains(t, forecast[1], `"sams" is taken`)
	require.Zero(t, kim.Me().URLCount)

	support.RequireRemarks(t, map[int]string{3: support.CustomHost, 4: support.CustomHost, 5: "taken"},
		support.ImportFile(t, kim, file).Skipped)
	other.Visit("tea").Expect(http.StatusNotFound)
	support.HoldDomain(t, kim, dns, support.CustomHost)
	require.Equal(t, 2, support.ImportFile(t, kim, file).Created)
	support.VisitorOf(other, support.CustomHost).Visit("sale").ExpectRedirect(support.SomePage)
}

// firstExport is as 1.0.0 wrote it.
const firstExport = `url,alias,title,tags,expires,domain,short_url,status,created_at,clicks,notes,exact_case,` +
	`earlier_aliases,earlier_codes,starts_at,fallback_url,forward_query,password_hash,max_clicks,used_clicks,rules,split
https://example.com/0,tea,NULL,"a,b",2090-01-01T00:00:00Z,,https://t.example/tea,active,2025-01-14T09:12:45Z,9,,,,3aB,,,,,5,,,
https://example.com/1,old,,,ENDED,,https://t.example/old,expired,2025-01-14T09:12:45Z,0,,,,,,,,,,,,
`

func TestTheFirstReleasesExportImports(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, strings.Replace(firstExport, "ENDED", app.Clock.Now().Add(-support.OneDay).Format(time.RFC3339), 1))
	require.Equal(t, 2, done.Created)
	require.Empty(t, done.Changed)
	require.Equal(t, "NULL", pat.Link("tea").Title)
	app.Visit("3aB").ExpectRedirect(support.NumberedPage(0))
	app.Visit("old").Expect(http.StatusGone)
}

func TestAnImportThatTheFirstReleaseStoredIsFinished(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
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
		return tx.Create(&models.ImportBatch{
			ImportID: stored.ID, Position: 1, Content: `[{"n":3,"c":["dub.sh/Plan","` + support.SomePage + `"]}]`,
		}).Error
	}))
	require.Equal(t, 2, support.AwaitImport(t, pat, support.FileImport{ID: stored.ID}).Created)
	app.Visit("Plan").ExpectRedirect(support.SomePage)
}
