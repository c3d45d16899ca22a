package imports

import (
	"fmt"
	"image/color"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestThePreviewSaysWhatTheTierWouldDoAndWhatAvoidsIt(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	app.Clock.Freeze(time.Now())
	support.ShortenMany(pat, 6)
	pat.Alias("here", support.SomePage)
	file := "url,alias,expires\n" + support.SomePage + ",here,\nftp://example.com,bad,\n" +
		support.SomePage + ",dated," + time.Now().AddDate(0, 0, 5).Format(time.DateOnly) + "\n"
	for i := range 5 {
		file += fmt.Sprintf("%s,new%d,\n", support.SomePage, i)
	}
	path := support.UploadFile(session, "links.csv", file).Expect(http.StatusSeeOther).Location
	page := session.Open(path).HTML()
	require.Equal(t, []string{"The quota will stop 3 rows. There is room for 3 more links. New links from row 7 on are skipped."},
		support.Shown(page, "#stopped"))
	require.Contains(t, support.Shown(page, "#ending")[0],
		"2 permanent links would end on "+app.Clock.Now().UTC().AddDate(0, 0, 30).Format("2 January 2006"))
	ending := support.Shown(page, "#ending-links li")
	require.Len(t, ending, 2)
	require.Regexp(t, `^Row 6: .*/new1 → example.com/page$`, ending[1])
	require.Regexp(t, "premium tier takes the whole file.*Deleting 3 live links", support.Shown(page, "#remedy")[0])
	require.Equal(t, "/app/upgrade", page.Find("#remedy a").AttrOr("href", ""))

	done := support.ImportFile(t, pat, file)
	support.RequireRemarks(t, map[int]string{2: "already here", 3: "ftp", 7: "10", 8: "10", 9: "10"}, done.Skipped)
	app.MustRun("user", "set", pat.Email, "--tier", "premium")
	require.Zero(t, session.Open(path).Expect(http.StatusOK).HTML().Find("#limits").Length())
}

func TestEveryKindOfLinkLeavesInAnExportAndComesBack(t *testing.T) {
	t.Parallel()
	const apps = "--allow-schemes=myapp"
	_, pat := support.StartPremium(t, apps)
	link := support.Controlled(pat, harness.Fields{
		"custom_alias": "v1.2/notes", "long_url": "myapp://notes", "web_url": support.SomePage, "forward_path": true, "redirect_status": 308,
		"archived": true, "preview": harness.Fields{"title": "=Title", "description": "Two\nlines"},
	})
	want := linkRecords(pat)[0]
	support.GiveImage(pat, link, support.PNG(9, 9, color.Black))
	for _, format := range []string{"csv", "json"} {
		_, sam := support.StartPremium(t, apps)
		done := support.ImportFile(t, sam, pat.Get("/v1/export?format="+format).Body)
		support.RequireRemarks(t, map[int]string{map[string]int{"csv": 2, "json": 1}[format]: "image is not in the file"}, done.Changed)
		for _, field := range []string{"code", "long_url", "web_url", "forward_path", "redirect_status", "archived", "preview"} {
			require.Equal(t, want[field], linkRecords(sam)[0][field], format+" "+field)
		}
	}
}

func TestNamesWithSlashesAndDotsAreNotTakenForHosts(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	file := "long url,short link\n"
	for _, cell := range []string{"v1.2", "v1.3/notes", "report.pdf", "docs/a", "bit.ly/x.y/z", "https://s.test/guide.pdf"} {
		file += support.SomePage + "," + cell + "\n"
	}
	support.ImportFile(t, pat, file)
	require.Equal(t, []string{"v1.2", "v1.3/notes", "report.pdf", "docs/a", "x.y/z", "guide.pdf"},
		support.CodesOf(pat.List("sort=oldest").Items))
}

func TestAWebURLColumnIsTheDestinationIfNoOtherIs(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	require.Equal(t, 1, support.ImportFile(t, pat, "Name,Web URL\nfoo,"+support.SomePage+"\n").Created)
}

func TestThePreviewKnowsARowWithNoNameThatIsAlreadyHere(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	file := "url,title\n" + support.SomePage + ",No name\n"
	support.ImportFile(t, pat, file)
	preview := support.LandOn(session, support.UploadFile(session, "links.csv", file))
	require.Contains(t, support.Shown(preview, "#samples li")[0], "already here, as "+pat.List("").Items[0].Code)
}
