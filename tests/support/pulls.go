package support

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"terse/tests/fakes"
	"terse/tests/harness"
)

// AskToPull sends the form that imports from a Shlink.
func AskToPull(session *harness.Session, address, key string) *harness.Response {
	return session.Submit("/app/imports/shlink", url.Values{"source": {address}, "key": {key}})
}

// StartPull returns the path of its page.
func StartPull(session *harness.Session, shlink *fakes.Shlink) string {
	return AskToPull(session, shlink.URL, fakes.ShlinkKey).Expect(http.StatusSeeOther).Location
}

// AwaitPull returns its page once it has ended. It waits for as long as the page changes.
func AwaitPull(t *testing.T, session *harness.Session, path string) (page *goquery.Document) {
	t.Helper()
	for shown := ""; page == nil || page.Find("#progress[data-waiting]").Length() > 0; shown = page.Find("#progress").Text() {
		harness.Eventually(t, true, func() bool {
			page = session.Get(path).Expect(http.StatusOK).HTML()
			return page.Find("#progress").Text() != shown
		})
	}
	return page
}
