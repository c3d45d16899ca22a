package tests

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// R42, with each kind of bad row as the third of five.
func TestABadRowNeverStopsTheRest(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), "blocked.example", "Phishing"))
	app.Premium("sam@example.com").Alias("sams", somePage)
	pat.Alias("mine", somePage+"/other")
	var file strings.Builder
	file.WriteString("url,alias,expires,max_clicks,fallback_url,password,rules\n")
	want, row := map[int]string{}, 1
	for bad, reason := range map[string]string{
		"not a url":                                "not a valid host",
		"javascript:alert(1)":                      "Only http and https",
		"http://10.0.0.1/":                         "private or local",
		"https://blocked.example/":                 "Phishing",
		somePage + strings.Repeat("a", 8192):       "too long",
		somePage + "\x00":                          "control character",
		",orphan":                                  "no destination",
		somePage + ",two words":                    "cannot be used",
		somePage + ",admin":                        "reserved",
		somePage + ",SAMS":                         "is taken",
		somePage + ",Mine":                         "taken by your link",
		somePage + ",,2001-01-01":                  "in the past",
		somePage + ",,soon":                        "not a date",
		somePage + ",,,many":                       "not a count",
		somePage + "/1,,,,https://blocked.example": "Phishing",
		somePage + ",,,,,hunter2":                  "hash",
		somePage + `,,,,,,"[{""country"":1}]"`:     "a list in JSON",
		somePage + "?a=1,2,3,4,5,6,7,8":            "8 cells",
		`"` + somePage + ",unclosed":               "quotation mark",
	} {
		for i := range 5 {
			if row++; i == 2 {
				want[row] = reason
				file.WriteString(bad + "\n")
			} else {
				file.WriteString(numberedPage(row) + "\n")
			}
		}
	}
	done := importFile(t, pat, file.String())
	requireRemarks(t, want, done.Skipped)
	require.Equal(t, 4*len(want), done.Created)
	require.Equal(t, done.Created+1, pat.Me().URLCount)
}

func TestTheReportCanBeCorrectedAndImported(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	done := importFile(t, pat, "Title;Long URL;Alias\nGood;"+somePage+";good\n\n=1+1;not a url;later\n")
	report := pat.Get(done.path() + "/report.csv").Expect(http.StatusOK).Body
	rows, err := csv.NewReader(strings.NewReader(report)).ReadAll()
	require.NoError(t, err)
	require.Equal(t, [][]string{
		{"row", "outcome", "reason", "Title", "Long URL", "Alias"},
		{"4", "skipped", done.Skipped[0].Reason, "'=1+1", "not a url", "later"},
	}, rows)

	require.Equal(t, 1, importFile(t, pat, strings.Replace(report, ",not a url,", ","+numberedPage(1)+",", 1)).Created)
	app.Visit("later").ExpectRedirect(numberedPage(1))
	require.Equal(t, "=1+1", pat.Link("later").Title)
}

func TestTheReportKeepsPasswordsFromAReadOnlyKey(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	path := importFile(t, pat, "url,password\n"+somePage+",secret\n").path() + "/report.csv"
	require.Contains(t, pat.Get(path).Expect(http.StatusOK).Body, ",secret")
	key, err := app.Server.Keys.Create(t.Context(), pat.Actor, "reports", auth.ReadOnly)
	require.NoError(t, err)
	require.Contains(t, app.WithHeader("Authorization", "Bearer "+key).Get(path).Expect(http.StatusOK).Body, somePage+",withheld")
}

func TestWhatOnlyDescribesALinkIsMendedAndReported(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	app.Premium("sam@example.com").Alias("sams", somePage)
	done := importFile(t, pat, "url,alias,code,title,tags,clicks,created\n"+
		somePage+",a,,"+strings.Repeat("é", 301)+"\n"+
		somePage+",b,,\"Two\r\nlines\",,n/a\n"+
		somePage+",c,,,,\"2,041\",yesterday\n"+
		somePage+",d,sams\n"+
		somePage+",e,x/y\n"+
		somePage+",f,,,\""+strings.Repeat("t,", 21)+"\"\n")
	require.Equal(t, 6, done.Created)
	requireRemarks(t, map[int]string{2: "first 300", 3: `"n/a" is not a count`, 4: "creation date", 5: `"sams" was left out`, 6: `"x/y" was left out`, 7: "first 20 tags"}, done.Changed)
	require.Equal(t, strings.Repeat("é", 300), pat.Link("a").Title)
	require.Equal(t, "Two lines", pat.Link("b").Title)

	link := pat.Link("c")
	require.Zero(t, link.Clicks)
	require.Equal(t, []string{"2,041"}, shown(app.SignIn(pat).Open(linkPage(link)).HTML(), "#imported-clicks"))
}

func TestImportedCodesKeepTheirCaseAndRespectOtherNames(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	sam := app.Premium("sam@example.com")
	importFile(t, sam, "url,code\n"+somePage+",Sams\n"+somePage+",gone\n")
	sam.Delete("gone").Expect(http.StatusNoContent)
	pat.Alias("chosen", somePage)
	pat.Alias("freed", somePage)
	pat.Delete("freed").Expect(http.StatusNoContent)
	app.Visit("Freed").Expect(http.StatusGone)

	var file strings.Builder
	file.WriteString("url,code\n")
	for i, code := range []string{"aB", "Ab", "sams", "gone", "Chosen", "Freed", "aB"} {
		_, _ = fmt.Fprintf(&file, "%s,%s\n", numberedPage(i), code)
	}
	requireRemarks(t, map[int]string{4: "taken", 5: "taken", 6: "taken by your link", 8: "taken by your link"}, importFile(t, pat, file.String()).Skipped)
	app.Visit("aB").ExpectRedirect(numberedPage(0))
	app.Visit("Ab").ExpectRedirect(numberedPage(1))
	app.Visit("ab").Expect(http.StatusNotFound)
	app.Visit("Freed").ExpectRedirect(numberedPage(5))
	pat.Create(harness.Fields{"long_url": somePage, "custom_alias": "AB"}).Expect(http.StatusConflict)
}

func TestGeneratedCodesStepAroundImportedOnes(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t, "--code-length=1")
	var names, nameless strings.Builder
	names.WriteString("url,alias\n")
	for i, letter := range "abcdefghijklmnopqrstuvwxyz" {
		_, _ = fmt.Fprintf(&names, "%s,%c\n", somePage, letter)
		nameless.WriteString(numberedPage(i) + "\n")
	}
	require.Equal(t, 26, importFile(t, pat, names.String()).Created)
	require.Equal(t, 26, importFile(t, pat, nameless.String()).Created)
}

func TestARowWithNoNameRepeatsByItsDestination(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t)
	earlier := pat.Shorten(numberedPage(0))
	file := fmt.Sprintf("url,title,max_clicks\n%s,Titled\n%s\n%s,,5\n%[2]s,Again\n", numberedPage(0), numberedPage(1), numberedPage(2))
	requireRemarks(t, map[int]string{2: "already here, as " + earlier.Code, 5: "already here"}, importFile(t, pat, file).Skipped)
	require.Zero(t, importFile(t, pat, file).Created)

	// Only the plain one may answer a plain create.
	pat.Create(harness.Fields{"long_url": numberedPage(1)}).Expect(http.StatusOK)
	pat.Create(harness.Fields{"long_url": numberedPage(2)}).Expect(http.StatusCreated)
}

func TestAnImportKeepsToTheTier(t *testing.T) {
	t.Parallel()
	app, pat := startFree(t)
	now := app.Clock.Now()
	file := fmt.Sprintf("url,alias,expires\n%s,far,2999-01-01\n%[1]s,near,%s\n", somePage, now.Add(oneDay).Format(time.RFC3339)) + strings.TrimPrefix(numberedRows(10), "url,alias\n")
	done := importFile(t, pat, file)
	requireRemarks(t, map[int]string{2: "shortened"}, done.Changed)
	requireRemarks(t, map[int]string{12: "allows 10 live links", 13: "allows 10 live links"}, done.Skipped)
	require.Equal(t, now.Add(30*oneDay), *pat.Link("far").ExpiresAt)
	require.Equal(t, now.Add(oneDay), *pat.Link("near").ExpiresAt)

	app.MustRun("user", "set", pat.Email, "--tier", "premium")
	require.Equal(t, 2999, pat.Link("far").ExpiresAt.Year())
	require.Equal(t, 2, importFile(t, pat, file).Created)
}

func TestAnImportIsNotHeldToTheRateOfCreates(t *testing.T) {
	t.Parallel()
	pat := harness.Start(t).Premium("pat@example.com")
	require.Equal(t, 450, importFile(t, pat, numberedRows(450)).Created)
	pat.Shorten(somePage)
}

func TestOnlyRowsThatWouldBeSavedCostALookup(t *testing.T) {
	t.Parallel()
	source := fakes.NewURLhaus(t)
	source.List(numberedPage(3), "MALWARE")
	app := harness.Start(t, source.Flags()...)
	pat := app.User("pat@example.com")

	done := importFile(t, pat, numberedRows(300))
	require.Equal(t, 10, done.Created)
	require.Equal(t, 5, done.Skipped[0].Row)
	require.Contains(t, done.Skipped[0].Reason, "URLhaus")
	app.Visit("n3").Expect(http.StatusNotFound)
	app.Visit("n10").ExpectRedirect(numberedPage(10))
	require.Len(t, source.Asked(), 11)

	pat.Delete("n0").Expect(http.StatusNoContent)
	source.Fail(1000, fakes.Status(http.StatusInternalServerError))
	requireRemarks(t, map[int]string{2: "could not be checked", 3: "already here"}, importFile(t, pat, numberedRows(2)).Skipped)
}

func TestAColumnsDatesSettleTheirOwnOrder(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	// What settles it comes after the first batch, and the two columns differ.
	importFile(t, pat, "url,alias,created,expires\n"+somePage+",first,1/2/2020,1/2/2040\n"+strings.Repeat(",blank\n", 250)+somePage+",last,1/20/2020,20/1/2040\n")
	first := pat.Link("first")
	require.Equal(t, "2020-01-02 2040-02-01", first.CreatedAt.Format(time.DateOnly)+" "+first.ExpiresAt.Format(time.DateOnly))

	unclear := func(alias string) string { return "url,alias,expires\n" + somePage + "," + alias + ",1/2/2040\n" }
	detail := sendFile(pat, "", unclear("asked")).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	require.Contains(t, detail, "1/2/2040 in row 2")
	require.Contains(t, detail, "date_order=dmy")
	var started fileImport
	sendFile(pat, "?date_order=mdy", unclear("asked")).Expect(http.StatusAccepted).Decode(&started)
	awaitImport(t, pat, started)
	require.Equal(t, time.January, pat.Link("asked").ExpiresAt.Month())

	importFile(t, pat.On(app.Another("--date-order=dmy").Client), unclear("set"))
	require.Equal(t, time.February, pat.Link("set").ExpiresAt.Month())
}
