package links

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestTheBookmarkletsPageOnlyFillsInTheForm(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	address := support.SomePage + `?q="><b>&a=%2F#top`
	path := "/app/links/new?" + url.Values{"url": {address}, "title": {"Two\nlines " + strings.Repeat("a", 400)}}.Encode()
	action, form := support.FormOn(t, session.Open(path).Expect(http.StatusOK).HTML(), "#new", nil)
	require.Empty(t, pat.List("").Items)

	session.Submit(action, form).Expect(http.StatusSeeOther)
	made := pat.List("").Items[0]
	require.Equal(t, address, made.LongURL)
	require.Equal(t, "Two lines "+strings.Repeat("a", 289)+"…", made.Title)

	login, err := url.Parse(app.NewSession().Get(path).Expect(http.StatusSeeOther).Location)
	require.NoError(t, err)
	require.Equal(t, path, login.Query().Get("next"))
}

func TestBrowserShortensAPageWithTheBookmarklet(t *testing.T) {
	t.Parallel()
	site := startWebsite(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	browser := support.SignInBrowser(t, app, pat)
	browser.Open(app.URL + support.SettingsPage)
	browser.Click("#bookmarklet")
	browser.AwaitText("#toasts", "Drag the button to your bookmarks bar, then press it on any page.")
	bookmark := browser.Evaluate(`document.querySelector("#bookmarklet").href`)

	address := site.URL + "/story?title=Tea+%26+cake&n=100%25#end"
	browser.Open(address)
	// The harness follows one tab, so the new one is opened in its place.
	browser.Evaluate(fmt.Sprintf("(window.open = (to) => location.assign(to), location.href = %q)", bookmark))
	browser.Await("document.activeElement.id + ' ' + document.activeElement.value", "address "+address)
	require.Empty(t, pat.List("").Items)
	browser.Press(kb.Enter)
	harness.Eventually(t, 1, func() int { return len(pat.List("q=Tea+%26+cake").Items) })
	require.Equal(t, address, pat.List("").Items[0].LongURL)
}
