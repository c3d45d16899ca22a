package support

import (
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
)

// CSVRecords requires a CSV download, and parses it.
func CSVRecords(t *testing.T, response *harness.Response) [][]string {
	t.Helper()
	require.Equal(t, "text/csv; charset=utf-8", response.Expect(http.StatusOK).Header.Get("Content-Type"))
	require.Regexp(t, `^attachment; filename=terse-.+\.csv$`, response.Header.Get("Content-Disposition"))
	records, err := csv.NewReader(strings.NewReader(response.Body)).ReadAll()
	require.NoError(t, err)
	return records
}

// OpenDashboard starts Terse and signs in a free user.
func OpenDashboard(t *testing.T, flags ...string) (*harness.App, *harness.User, *harness.Session) {
	t.Helper()
	app := harness.Start(t, flags...)
	user := app.User("pat@example.com")
	return app, user, app.SignIn(user)
}

// LinkPage is a link's page in the dashboard.
func LinkPage(link harness.Link) string { return fmt.Sprint("/app/links/", link.ID) }

// EditPage is a link's builder.
func EditPage(link harness.Link) string { return LinkPage(link) + "/edit" }

// HistoryPage is the tab with a link's edits and earlier names.
func HistoryPage(link harness.Link) string { return LinkPage(link) + "/history" }

// LinkIDs lists the links' ids as a form sends them.
func LinkIDs(links ...harness.Link) (ids []string) {
	for _, link := range links {
		ids = append(ids, fmt.Sprint(link.ID))
	}
	return ids
}

// Shown is the text of each element that matches, with its white space collapsed.
func Shown(page *goquery.Document, selector string) []string {
	return page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") })
}

// FormOn reads a form as a browser would send it: its action, and its fields with some replaced.
func FormOn(t *testing.T, page *goquery.Document, selector string, typed url.Values) (string, url.Values) {
	t.Helper()
	form := page.Find(selector)
	require.Equal(t, 1, form.Length(), selector)
	values := url.Values{}
	for _, input := range form.Find("input[name]:not([type=checkbox]), input[name][checked]").EachIter() {
		values.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	for name, value := range typed {
		require.NotZero(t, form.Find(fmt.Sprintf("input[name=%q]", name)).Length(), name)
		values[name] = value
	}
	return form.AttrOr("action", ""), values
}

// LandOn requires a redirect, and returns the page that it leads to.
func LandOn(session *harness.Session, response *harness.Response) *goquery.Document {
	return session.Follow(response.Expect(http.StatusSeeOther)).Expect(http.StatusOK).HTML()
}

// SignInBrowser starts a browser in which the user is signed in.
func SignInBrowser(t *testing.T, app *harness.App, user *harness.User) *harness.Browser {
	t.Helper()
	browser := harness.NewBrowser(t)
	link, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, user.Actor.UserID)
	require.NoError(t, err)
	browser.Open(link)
	browser.Follow("form button")
	return browser
}

// LongestBookmark is the bookmarklet's page for a destination of the largest size, which neither compresses nor stays unescaped.
func LongestBookmark() (path, destination string) {
	destination = "https://example.com/?"
	for len(destination) < 8192 {
		destination += rand.Text()[:3] + "=%2F&"
	}
	destination = destination[:8185] + "the-end"
	return "/app/links/new?" + url.Values{"url": {destination}, "title": {"Привет"}}.Encode(), destination
}

// SendForm sends a form as a browser would, with some fields replaced.
func SendForm(t *testing.T, session *harness.Session, page *goquery.Document, selector string, typed url.Values) *harness.Response {
	t.Helper()
	return session.Submit(WholeFormOn(t, page, selector, typed))
}

// WholeFormOn is FormOn with the form's lists and text areas.
func WholeFormOn(t *testing.T, page *goquery.Document, selector string, typed url.Values) (string, url.Values) {
	t.Helper()
	action, values := FormOn(t, page, selector, nil)
	for _, area := range page.Find(selector + " textarea").EachIter() {
		values.Set(area.AttrOr("name", ""), area.Text())
	}
	for _, option := range page.Find(selector + " option[selected]").EachIter() {
		values.Set(option.Parent().AttrOr("name", ""), option.AttrOr("value", ""))
	}
	for name, value := range typed {
		require.NotZero(t, page.Find(selector+` [name="`+name+`"]`).Length(), name)
		values[name] = value
	}
	return action, values
}

// ConflictIn requires a conflict that shows these values: the saved one and then the typed one, for each field.
func ConflictIn(t *testing.T, response *harness.Response, values ...string) *goquery.Document {
	t.Helper()
	page := response.Expect(http.StatusConflict).HTML()
	require.Equal(t, values, Shown(page, ".conflict dd"))
	return page
}

// InputValue is a field's value, or "missing".
func InputValue(page *goquery.Document, selector string) string {
	return page.Find(selector).AttrOr("value", "missing")
}
