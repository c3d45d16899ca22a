package moderation

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"terse/tests/harness"
	"terse/tests/support"
)

const addListPath = "/admin/blocklist/add"

func uploadList(console *harness.Session, file string) *harness.Response {
	return console.Upload(addListPath, url.Values{"reason": {"From a list"}}, "hosts", file)
}

func TestModerationBlocklistCountsBeforeItAdds(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	hit, spared := pat.Shorten("https://www.bad.example/"), pat.Shorten("https://notbad.example/")
	console := app.SignIn(root)
	const list = "# Hosts\n127.0.0.1 localhost\n::1 ip6-localhost\n0.0.0.0\tworse.example BAD.example. # both\n\n\"bad.example\",\n" +
		"https://files.example/shared/ # a folder\nco.uk\n203.0.113.0/24\nrow.example,phishing\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(list, "\n", "\r\n"))
	require.NoError(t, err)
	var page *goquery.Document
	for _, file := range []string{list, wide, "\ufeff" + strings.ReplaceAll(list, "\n", "\r"), list + strings.Repeat("# padding\n", 10_000)} {
		page = uploadList(console, file).Expect(http.StatusOK).HTML()
		cells := page.Find("#effect tbody tr > *").Map(func(_ int, cell *goquery.Selection) string { return strings.TrimSpace(cell.Text()) })
		require.Equal(t, []string{"bad.example", "1", "worse.example", "0", "files.example/shared/", "0"}, cells)
		require.Regexp(t, "^Line 8: .*suffix.*Line 9: .*range.*Line 10: ", page.Find("#skipped").Text())
	}
	app.Visit(hit.Code).Expect(http.StatusFound)

	console.Submit(addListPath, url.Values{
		"list": {page.Find(`[name="list"]`).AttrOr("value", "")}, "reason": {"From a list"}, "step": {"add"},
	}).Expect(http.StatusSeeOther)
	app.Visit(hit.Code).Expect(http.StatusForbidden)
	app.Visit(spared.Code).Expect(http.StatusFound)
	found := console.Open("/admin/blocklist?q=BAD").HTML().Find("#results li form")
	require.Equal(t, 1, found.Length())
	console.Submit(found.AttrOr("action", ""), nil).Expect(http.StatusSeeOther)
	app.Visit(hit.Code).Expect(http.StatusFound)
}

func TestModerationBlocklistLimits(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	console := app.SignIn(root)
	require.Contains(t, uploadList(console, strings.Repeat("#", 1<<20)).Expect(http.StatusRequestEntityTooLarge).Body, "1.0 MiB")
	require.Contains(t, uploadList(console, "PK\x03\x04\x00").Expect(http.StatusUnprocessableEntity).Body, "not a text file")
	var list strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&list, "0.0.0.0 a-rather-long-host-name-%d.example\n", i)
	}
	add := func(query, list string) *harness.Response {
		return root.Do(http.MethodPost, "/v1/admin/blocklist"+query, harness.Fields{"list": list, "reason": "From a list"})
	}
	require.Contains(t, add("", list.String()+"more.example").ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "2000 entries")
	add("?dry_run=true", list.String()).Expect(http.StatusOK)
	link := pat.Shorten("https://a-rather-long-host-name-1999.example/")
	add("", "a-rather-long-host-name-1999.example").Expect(http.StatusOK)
	app.Visit(link.Code).Expect(http.StatusForbidden)
}

func TestModerationAllowlistAndURLTest(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	root := app.Admin("root@example.com")
	console := app.SignIn(root)
	google.List(support.SomePage, "MALWARE")
	require.Contains(t, console.Submit("/admin/blocklist/test", url.Values{"url": {support.SomePage}}).
		Expect(http.StatusOK).HTML().Find("#findings").Text(), "Advisory provided by Google")
	console.Submit("/admin/blocklist/test", url.Values{"url": {"ftp://example.com"}}).Expect(http.StatusUnprocessableEntity)

	console.Submit("/admin/blocklist/allowed", url.Values{"pattern": {"example.com"}, "reason": {"Ours"}}).Expect(http.StatusSeeOther)
	console.Submit("/admin/blocklist/allowed", url.Values{"pattern": {"example.org"}, "reason": {"Theirs"}}).Expect(http.StatusSeeOther)
	console.Submit("/admin/blocklist/allowed/remove", url.Values{"entry": {"example.com"}}).Expect(http.StatusOK)
	console.Submit("/admin/blocklist/allowed/remove", url.Values{"entry": {"example.org"}, "confirmed": {"yes"}}).Expect(http.StatusSeeOther)
	require.Contains(t, root.Get("/v1/admin/allowlist").Body, "Ours")
	require.NotContains(t, root.Get("/v1/admin/allowlist").Body, "Theirs")
	require.Contains(t, root.Do(http.MethodPost, "/v1/admin/url-test", harness.Fields{"url": support.SomePage}).Body, `"outcome":"allowed"`)
	pat.Alias("allowed", support.SomePage)
	root.Do(http.MethodDelete, "/v1/admin/allowlist?pattern=example.com", nil).Expect(http.StatusNoContent)
	pat.Create(harness.Fields{"long_url": support.SomePage}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
}
