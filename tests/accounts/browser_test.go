package accounts

import (
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestBrowserManagesAnAccountAndDeletesIt(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := startTwoProviders(t)
	elsewhere := site.google.OpenSettings()
	browser.Open(site.URL + support.SettingsPage)
	browser.Follow(`a[href*="/auth/google"]`)

	browser.Follow(`[aria-label="Connect Facebook"]`)
	browser.AwaitCount(`[aria-label="Disconnect Facebook"]`, 1)
	browser.Await("location.pathname + location.hash", support.SettingsPage)

	browser.Click("#time_zone")
	browser.Press("Europe/Lisbon")
	browser.Click("#save-zone")
	browser.Await(`document.querySelector("#time_zone").defaultValue`, "Europe/Lisbon")

	browser.Click(loginRows + " button")
	browser.AwaitCount(loginRows, 1)
	require.False(t, support.IsSignedIn(t, elsewhere.Client))

	browser.Click(`form[action$="/delete"] button`)
	browser.AwaitText("dialog #question h1", "Delete your account?")
	browser.Click("dialog #question button")
	browser.Await(`location.pathname.startsWith("/auth/deletions/")`, "true")
	support.AwaitDeletion(t, site.App, browser.Evaluate("location.href"))
	browser.Open(site.URL + support.SettingsPage)
	browser.AwaitText("h1", "Sign in to Terse")
}
