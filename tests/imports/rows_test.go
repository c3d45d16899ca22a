package imports

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/auth"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// Each kind of bad row is tried as the third of five.
func TestABadRowNeverStopsTheRest(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "blocked.example", "Phishing"))
	app.Premium("sam@example.com").Alias("sams", support.SomePage)
	pat.Alias("mine", support.SomePage+"/other")
	var file strings.Builder
	file.WriteString("url,alias,expires,max_clicks,fallback_url,password,rules\n")
	want, row := map[int]string{}, 1
	for bad, reason := range map[string]string{
		"not a url":                                        "not a valid host",
		"javascript:alert(1)":                              "Only http and https",
		"http://10.0.0.1/":                                 "private or local",
		"https://blocked.example/":                         "Phishing",
		support.SomePage + strings.Repeat("a", 8192):       "too long",
		support.SomePage + "\x00":                          "control character",
		",orphan":                                          "no destination",
		support.SomePage + ",two words":                    "cannot be used",
		support.SomePage + ",admin":                        "reserved",
		support.SomePage + ",SAMS":                         "is taken",
		support.SomePage + ",Mine":                         "taken by your link",
		support.SomePage + ",,2001-01-01":                  "in the past",
		support.SomePage + ",,soon":                        "not a date",
		support.SomePage + ",,,many":                       "not a count",
		support.SomePage + "/1,,,,https://blocked.example": "Phishing",
		support.SomePage + ",,,,,hunter2":                  "hash",
		support.SomePage + `,,,,,,"[{""country"":1}]"`:     "a list in JSON",
		support.SomePage + "?a=1,2,3,4,5,6,7,8":            "8 cells",
		`"` + support.SomePage + ",unclosed":               "quotation mark",
	} {
		for i := range 5 {
			if row++; i == 2 {
				want[row] = reason
				file.WriteString(bad + "\n")
			} else {
				file.WriteString(support.NumberedPage(row) + "\n")
			}
		}
	}
	done := support.ImportFile(t, pat, file.String())
	support.RequireRemarks(t, want, done.Skipped)
	require.Equal(t, 4*len(want), done.Created)
	require.Equal(t, done.Created+1, pat.Me().URLCount)
}

func TestTheReportCanBeCorrectedAndImported(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, "Title;Long URL;Alias\nGood;"+support.SomePage+";good\n\n=1+1;not a url;later\n")
	report := pat.Get(done.Path() + "/report.csv").Expect(http.StatusOK).Body
	rows, err := csv.NewReader(strings.NewReader(report)).ReadAll()
	require.NoError(t, err)
	require.Equal(t, [][]string{
		{"row", "outcome", "reason", "Title", "Long URL", "Alias"},
		{"4", "skipped", done.Skipped[0].Reason, "'=1+1", "not a url", "later"},
	}, rows)

	require.Equal(t, 1, support.ImportFile(t, pat, strings.Replace(report, ",not a url,", ","+support.NumberedPage(1)+",", 1)).Created)
	app.Visit("later").ExpectRedirect(support.NumberedPage(1))
	require.Equal(t, "=1+1", pat.Link("later").Title)
}

func TestTheReportKeepsPasswordsFromAReadOnlyKey(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	path := support.ImportFile(t, pat, "url,password\n"+support.SomePage+",secret\n").Path() + "/report.csv"
	require.Contains(t, pat.Get(path).Expect(http.StatusOK).Body, ",secret")
	key, err := app.Server.Keys.Create(t.Context(), pat.Actor, "reports", auth.ReadOnly)
	require.NoError(t, err)
	require.Contains(t, app.WithHeader("Authorization", "Bearer "+key).Get(path).Expect(http.StatusOK).Body, support.SomePage+",withheld")
}

func TestWhatOnlyDescribesALinkIsMendedAndReported(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	app.Premium("sam@example.com").Alias("sams", support.SomePage)
	done := support.ImportFile(t, pat, "url,alias,code,title,tags,clicks,created\n"+
		support.SomePage+",a,,"+strings.Repeat("é", 301)+"\n"+
		support.SomePage+",b,,\"Two\r\nlines\",,n/a\n"+
		support.SomePage+",c,,,,\"2,041\",yesterday\n"+
		support.SomePage+",d,sams\n"+
		support.SomePage+",e,x//y\n"+
		support.SomePage+",f,,,\""+strings.Repeat("t,", 21)+"\"\n")
	require.Equal(t, 6, done.Created)
	support.RequireRemarks(t, map[int]string{
		2: "first 300", 3: `"n/a" is not a count`, 4: "creation date", 5: `"sams" was left out`, 6: `"x//y" was left out`, 7: "first 20 tags",
	}, done.Changed)
	require.Equal(t, strings.Repeat("é", 300), pat.Link("a").Title)
	require.Equal(t, "Two lines", pat.Link("b").Title)

	link := pat.Link("c")
	require.Zero(t, link.Clicks)
	require.Equal(t, []string{"2,041"}, support.Shown(app.SignIn(pat).Open(support.LinkPage(link)).HTML(), "#imported-clicks"))
}

func TestImportedCodesKeepTheirCaseAndRespectOtherNames(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	support.ImportFile(t, sam, "url,code\n"+support.SomePage+",Sams\n"+support.SomePage+",gone\n")
	sam.Delete("gone").Expect(http.StatusNoContent)
	pat.Alias("chosen", support.SomePage)
	pat.Alias("freed", support.SomePage)
	pat.Delete("freed").Expect(http.StatusNoContent)
	app.Visit("Freed").Expect(http.StatusGone)

	var file strings.Builder
	file.WriteString("url,code\n")
	for i, code := range []string{"aB", "Ab", "sams", "gone", "Chosen", "Freed", "aB"} {
		_, _ = fmt.Fprintf(&file, "%s,%s\n", support.NumberedPage(i), code)
	}
	support.RequireRemarks(t, map[int]string{4: "taken", 5: "taken", 6: "taken by your link", 8: "taken by your link"},
		support.ImportFile(t, pat, file.String()).Skipped)
	app.Visit("aB").ExpectRedirect(support.NumberedPage(0))
	app.Visit("Ab").ExpectRedirect(support.NumberedPage(1))
	app.Visit("ab").Expect(http.StatusNotFound)
	app.Visit("Freed").ExpectRedirect(support.NumberedPage(5))
	pat.Create(harness.Fields{"long_url": support.SomePage, "custom_alias": "AB"}).Expect(http.StatusConflict)
}

func TestGeneratedCodesStepAroundImportedOnes(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t, "--code-length=1")
	var names, nameless strings.Builder
	names.WriteString("url,alias\n")
	for i, letter := range "abcdefghijklmnopqrstuvwxyz" {
		_, _ = fmt.Fprintf(&names, "%s,%c\n", support.SomePage, letter)
		nameless.WriteString(support.NumberedPage(i) + "\n")
	}
	require.Equal(t, 26, support.ImportFile(t, pat, names.String()).Created)
	require.Equal(t, 26, support.ImportFile(t, pat, nameless.String()).Created)
}

func TestARowWithNoNameRepeatsByItsDestination(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	earlier := pat.Shorten(support.NumberedPage(0))
	file := fmt.Sprintf("url,title,max_clicks\n%s,Titled\n%s\n%s,,5\n%[2]s,Again\n",
		support.NumberedPage(0), support.NumberedPage(1), support.NumberedPage(2))
	support.RequireRemarks(t, map[int]string{2: "already here, as " + earlier.Code, 5: "already here"},
		support.ImportFile(t, pat, file).Skipped)
	require.Zero(t, support.ImportFile(t, pat, file).Created)

	// Only the plain one may answer a plain create.
	pat.Create(harness.Fields{"long_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	pat.Create(harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusCreated)
}

func TestAnImportKeepsToTheTier(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	now := app.Clock.Now()
	file := fmt.Sprintf("url,alias,expires\n%s,far,2999-01-01\n%[1]s,near,%s\n", support.SomePage,
		now.Add(support.OneDay).Format(time.RFC3339)) + strings.TrimPrefix(numberedRows(10), "url,alias\n")
	done := support.ImportFile(t, pat, file)
	support.RequireRemarks(t, map[int]string{2: "shortened"}, done.Changed)
	support.RequireRemarks(t, map[int]string{12: "allows 10 live links", 13: "allows 10 live links"}, done.Skipped)
	require.Equal(t, now.Add(30*support.OneDay), *pat.Link("far").ExpiresAt)
	require.Equal(t, now.Add(support.OneDay), *pat.Link("near").ExpiresAt)

	app.MustRun("user", "set", pat.Email, "--tier", "premium")
	require.Equal(t, 2999, pat.Link("far").ExpiresAt.Year())
	require.Equal(t, 2, support.ImportFile(t, pat, file).Created)
}

func TestAnImportIsNotHeldToTheRateOfCreates(t *testing.T) {
	t.Parallel()
	pat := harness.Start(t).Premium("pat@example.com")
	require.Equal(t, 450, support.ImportFile(t, pat, numberedRows(450)).Created)
	pat.Shorten(support.SomePage)
}

func TestOnlyRowsThatWouldBeSavedCostALookup(t *testing.T) {
	t.Parallel()
	source := fakes.NewURLhaus(t)
	source.List(support.NumberedPage(3), "MALWARE")
	app := harness.Start(t, source.Flags()...)
	pat := app.User("pat@example.com")

	done := support.ImportFile(t, pat, numberedRows(300))
	require.Equal(t, 10, done.Created)
	require.Equal(t, 5, done.Skipped[0].Row)
	require.Contains(t, done.Skipped[0].Reason, "URLhaus")
	app.Visit("n3").Expect(http.StatusNotFound)
	app.Visit("n10").ExpectRedirect(support.NumberedPage(10))
	require.Len(t, source.Asked(), 11)

	pat.Delete("n0").Expect(http.StatusNoContent)
	source.Fail(1000, fakes.Status(http.StatusInternalServerError))
	support.RequireRemarks(t, map[int]string{2: "could not be checked", 3: "already here"},
		support.ImportFile(t, pat, numberedRows(2)).Skipped)
}

func TestAColumnsDatesSettleTheirOwnOrder(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	// What settles it comes after the first batch, and the two columns differ.
	support.ImportFile(t, pat, "url,alias,created,expires\n"+support.SomePage+",first,1/2/2020,1/2/2040\n"+strings.Repeat(",blank\n",
		250)+support.SomePage+",last,1/20/2020,20/1/2040\n")
	first := pat.Link("first")
	require.Equal(t, "2020-01-02 2040-02-01", first.CreatedAt.Format(time.DateOnly)+" "+first.ExpiresAt.Format(time.DateOnly))

	unclear := func(alias string) string {
		return "url,alias,expires\n" + support.SomePage + "," + alias + ",1/2/2040\n"
	}
	detail := support.SendFile(pat, "", unclear("asked")).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	require.Contains(t, detail, "1/2/2040 in row 2")
	require.Contains(t, detail, "date_order=dmy")
	var started support.FileImport
	support.SendFile(pat, "?date_order=mdy", unclear("asked")).Expect(http.StatusAccepted).Decode(&started)
	support.AwaitImport(t, pat, started)
	require.Equal(t, time.January, pat.Link("asked").ExpiresAt.Month())

	support.ImportFile(t, pat.On(app.Another("--date-order=dmy").Client), unclear("set"))
	require.Equal(t, time.February, pat.Link("set").ExpiresAt.Month())
}

func TestUTMColumnsAreSetInTheDestination(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	done := support.ImportFile(t, pat, `URL;Campaign Source;UTM medium;utm_campaign
https://example.com/sale#top;news letter;email;summer
https://example.com/sale#top;ads;;summer
https://example.com/sale?utm_source=a+b&utm_medium=print;a b;;
https://example.com/sale?utm_campaign=spring;;;winter
`)
	var destinations []any
	for _, link := range linkRecords(pat) {
		destinations = append(destinations, link["long_url"])
	}
	require.ElementsMatch(t, []any{
		"https://example.com/sale?utm_source=news%20letter&utm_medium=email&utm_campaign=summer#top",
		"https://example.com/sale?utm_source=ads&utm_campaign=summer#top",
		"https://example.com/sale?utm_source=a+b&utm_medium=print", "https://example.com/sale?utm_campaign=winter",
	}, destinations)
	support.RequireRemarks(t, map[int]string{5: `utm_campaign was "spring"`}, done.Changed)
}
