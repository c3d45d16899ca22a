package dashboard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestBrowserSignsInShortensFollowsAndSeesTheClick(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<!DOCTYPE html><h1>The report</h1>")
	}))
	t.Cleanup(site.Close)
	provider := fakes.NewOIDC(t, fakes.Generic)
	provider.Behave(fakes.Quirks{Consent: true})
	app := harness.Start(t, append(provider.Flags(), "--allow-private-hosts")...)
	destination := site.URL + "/reports/2031?draft#part-2"

	browser.Open(app.URL)
	browser.Follow(`a[href$="/auth/oidc"]`)
	browser.Follow("#continue")
	browser.AwaitText(".empty h2", "Make your first link")

	browser.Paste(destination)
	browser.Press(kb.Enter)
	browser.AwaitText("#toasts", "Short link copied to the clipboard.")
	browser.AwaitText("#quota .number", "1 of 10 links")
	short := browser.Evaluate("navigator.clipboard.readText()")
	require.Regexp(t, "^"+app.URL+"/[0-9A-Za-z]{6}$", short)

	browser.Open(short)
	browser.AwaitText("h1", "The report")
	browser.Await("location.href", destination)

	harness.Eventually(t, "1", func() string {
		browser.Open(app.URL + "/app/links")
		return browser.Evaluate(`document.querySelector(".link-clicks").innerText`)
	})
	browser.Follow(".link-clicks")
	browser.AwaitText(".stat dd", "1")
	browser.AwaitText(".ranking strong", "1")

	browser.Evaluate(`document.querySelector('.chart-point[tabindex="0"]').focus()`)
	browser.Await(`getComputedStyle(document.activeElement.querySelector(".chart-value")).visibility`, "visible")
	browser.Await(`document.activeElement.querySelector(".chart-value").textContent`, "1 click")
	browser.Press(kb.ArrowLeft)
	browser.Await(`document.activeElement.querySelector(".chart-value").textContent`, "0 clicks")
}

func TestBrowserManagesLinksByKeyboardAndInBulk(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app := harness.Start(t)
	pat := app.User("pat@example.com")
	pat.Alias("menu", "https://example.com/lunch")
	pat.Alias("guide", "https://example.com/handbook")
	long := pat.Create(harness.Fields{
		"long_url": "https://example.com/" + strings.Repeat("a", 500), "custom_alias": strings.Repeat("w", 64),
		"title": strings.Repeat("W", 100), "tags": []string{strings.Repeat("w", 30), "print"},
	}).Expect(http.StatusCreated).Link()
	signIn, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, pat.Actor.UserID)
	require.NoError(t, err)
	browser.Open(signIn)
	browser.Follow("form button")

	browser.Press("?")
	browser.AwaitCount("#keys[open]", 1)
	browser.Press(kb.Escape)
	browser.AwaitCount("#keys[open]", 0)

	browser.Press("/lunch")
	browser.AwaitCount(".link-row", 1)
	browser.Await("location.search", "?q=lunch")

	browser.Press(kb.Escape + "cftp://example.com/file" + kb.Enter)
	browser.AwaitCount("#long_url[aria-invalid=true]:focus", 1)
	browser.Await("document.activeElement.value", "ftp://example.com/file")

	browser.Click("#options")
	browser.Click("#custom_alias")
	browser.Press("MENU")
	browser.AwaitCount("#custom_alias-note.danger", 1)
	browser.Press("2")
	browser.AwaitCount("#custom_alias-note.success", 1)
	browser.Evaluate("window.confirm = () => true")
	browser.Press(kb.Escape)
	browser.AwaitCount("#builder", 0)

	browser.Resize(360)
	for _, path := range []string{"/", support.LinkPage(long), "/app/upgrade", "/app/settings", "/app/links"} {
		browser.Open(app.URL + path)
		require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"), "%s scrolls sideways", path)
	}

	browser.Press("cexample.com/draft")
	browser.Click("#select-all")
	browser.Click(".link-row input")
	browser.AwaitText("#selected", "2 selected")
	browser.Click("#bulk > button:not([formaction], [type])")
	browser.AwaitText("#ask[open] h1", "Delete 2 links?")
	require.Equal(t, 3, pat.Me().URLCount)
	browser.Click("#ask .danger")
	browser.AwaitText("#toasts", "Deleted 2 links.")
	browser.AwaitCount(".link-row", 1)
	browser.Await(`document.querySelector("#long_url").value`, "example.com/draft")
	app.Visit("menu").Expect(http.StatusGone)

	browser.Open(app.URL + "/app/settings")
	require.Contains(t, browser.Evaluate(`document.querySelector("#time_zone-note").innerText`),
		browser.Evaluate("Intl.DateTimeFormat().resolvedOptions().timeZone"))
	browser.Paste("https://example.com/from-settings")
	browser.Await(`document.querySelector("#long_url:focus").value`, "https://example.com/from-settings")
}
