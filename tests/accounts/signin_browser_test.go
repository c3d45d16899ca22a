package accounts

import (
	"strings"
	"testing"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestBrowserSignsInWithFacebookAndOut(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := support.StartProviderSite(t, fakes.Facebook)
	// Arriving under another name for the server must not strand the attempt's cookie there.
	browser.Open(strings.Replace(site.URL, "127.0.0.1", "localhost", 1) + "/app/settings")
	browser.Follow(`a[href*="/auth/facebook"]`)
	browser.Await("location.origin + location.pathname + location.hash", site.URL+"/app/settings") // With no #_=_.

	browser.Follow(`form[action="/auth/logout"] button:not([type="button"])`)
	browser.Open(site.URL + "/app/settings")
	browser.AwaitText("h1", "Sign in to Terse")
}
