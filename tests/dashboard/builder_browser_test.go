package dashboard

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const duplicateIDs = `[...document.querySelectorAll("[id]")].map((e) => e.id).filter((id, i, all) => all.indexOf(id) !== i).join()`

// tabTo presses Tab until an element has the focus.
func tabTo(t *testing.T, browser *harness.Browser, selector string) {
	t.Helper()
	for presses := 0; browser.Evaluate(fmt.Sprintf("document.activeElement.matches(%q)", selector)) != "true"; presses++ {
		require.Less(t, presses, 80, "the keyboard does not reach %s", selector)
		browser.Press(kb.Tab)
	}
}

func TestBrowserBuildsVariantsOfALinkByKeyboard(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	support.Controlled(pat, harness.Fields{"tags": []string{"spring-2031"}})
	browser := support.SignInBrowser(t, app, pat)
	browser.Press("cexample.com/sale")
	tabTo(t, browser, "#options")
	browser.Press(kb.Enter)
	awaitValue(browser, "#address:focus", "example.com/sale")
	require.Empty(t, browser.Evaluate(duplicateIDs))
	browser.Press(kb.Tab + "sale/mail" + kb.Tab + kb.Tab + "spr")
	browser.AwaitText("#outcome-link", strings.TrimPrefix(app.URL, "http://")+"/sale/mail")
	browser.Await(`document.querySelector("#suggestions button").dataset.tags`, "spring-2031,")
	browser.Press(kb.ArrowDown + kb.Enter)
	awaitValue(browser, "#tags:focus", "spring-2031,")
	tabTo(t, browser, "#utm-chip summary")
	browser.Press(kb.Enter + kb.Tab + "mail")
	browser.AwaitText("#utm-label", "UTM: mail")
	browser.AwaitText("#outcome-routes", "Goes to example.com/sale?utm_source=mail")

	tabTo(t, browser, "#another")
	browser.Press(kb.Enter)
	browser.AwaitCount("#made-before", 1)
	awaitValue(browser, "#utm_source:focus", "mail")
	browser.Press("mail2" + kb.Enter)
	browser.AwaitCount("#builder", 0)
	browser.AwaitText("#matches", "3 links")
	made := pat.List("tag=spring-2031").Items
	require.Equal(t, []string{"https://example.com/sale?utm_source=mail2", "sale/mail"}, []string{made[0].LongURL, made[1].Code})
}

func TestBrowserUploadsAnImageAndAsksBeforeChangesAreLost(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	support.AddTemplate(pat, "Print", harness.Fields{"medium": "qr"})
	file := filepath.Join(t.TempDir(), "card.png")
	require.NoError(t, os.WriteFile(file, []byte(support.PNG(120, 63, color.Black)), 0o600))
	browser := support.SignInBrowser(t, app, pat)
	browser.Open(app.URL + support.LinkPage(link))
	browser.Click("#edit-link")
	browser.Click("#preview-chip summary")
	require.Empty(t, browser.Evaluate(duplicateIDs))
	browser.Attach("#image", file)
	browser.Await(`document.querySelector(".builder-side img").naturalWidth`, "120")
	browser.Click("#utm-chip summary")
	browser.Evaluate(`Object.assign(document.querySelector("#utm_template"), {value: "Print"})
		.dispatchEvent(new Event("change", {bubbles: true}))`)
	awaitValue(browser, "#utm_medium", "qr")

	browser.Evaluate("window.confirm = () => (window.asked = true, false)")
	browser.Click("#builder [data-close]")
	browser.Press(kb.Escape + kb.Escape + kb.Escape + kb.Escape)
	browser.Await("window.asked + ' ' + document.querySelector('#builder-dialog').open", "true true")
	browser.Evaluate(`(({address}) => (address.focus(), address.select()))(document.querySelector("#edit").elements)`)
	browser.Paste(support.SomePage + "?utm_source=pasted")
	awaitValue(browser, "#utm_source", "pasted")
	browser.Click("#save")
	browser.AwaitText("#toasts", "Changes saved.")
	browser.AwaitCount("#main .social-card img", 1)
	require.Equal(t, support.SomePage+"?utm_source=pasted&utm_medium=qr", pat.Link(link.Code).LongURL)
}

func TestBrowserOnAPhoneShowsTwoLinksAndKeepsTheBuildersButtonInReach(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for i := range 51 {
		support.Controlled(pat, harness.Fields{"title": fmt.Sprint("Title ", i), "tags": []string{"spring"}})
	}
	browser := support.SignInBrowser(t, app, pat)
	browser.Resize(360)
	browser.BeforeEachPage("navigator.share = async ({url}) => { window.shared = url }")
	browser.Open(app.URL + "/app/links")
	bottomOf := func(selector string) (bottom float64) {
		_, err := fmt.Sscan(browser.Evaluate(fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().bottom", selector)), &bottom)
		require.NoError(t, err)
		return bottom
	}
	require.LessOrEqual(t, bottomOf(".sidebar"), 48.0)
	require.LessOrEqual(t, bottomOf(".link-row:nth-child(2)"), 560.0, "a small phone shows that much")
	browser.AwaitText(".link-title", "Title 50")

	browser.Click(".link-row [popovertarget]")
	browser.Click(".link-row [data-share]")
	browser.Await("window.shared", pat.List("").Items[0].ShortURL)
	browser.Click(".filter-button")
	browser.Await(`document.querySelector("#status").checkVisibility()`, "true")
	browser.Press(kb.Escape)

	browser.Click(".link-row input")
	browser.Click("#all-matching")
	browser.AwaitText("#selected", "51 selected")
	browser.Click("#bulk [popovertarget]")
	browser.Click(`#bulk [formaction$="/archive"]`)
	browser.AwaitText("#toasts", "Archived 51 links.")

	browser.Click("#options")
	browser.Click("#rules-chip summary")
	require.LessOrEqual(t, bottomOf("#save"), 800.0)
	browser.Click("#builder [data-close]")
	browser.Click(".menu-button")
	browser.Follow(`#nav [href="/app/tags"]`)
	browser.AwaitText(".tag-name", "spring")
}

func TestAxeFindsNoViolationInAnyPanelOfTheBuilder(t *testing.T) {
	t.Parallel()
	axe := harness.NeedAxe(t)
	app, pat := support.StartPremium(t, "--allow-schemes=myapp")
	link := support.Controlled(pat, harness.Fields{
		"tags": []string{"spring"}, "password": "sesame", "rules": []harness.Fields{{"countries": []string{"DE"}, "url": support.SomePage}},
	})
	support.UseBuildersStores(pat, link, "Spring")
	browser := support.SignInBrowser(t, app, pat)
	browser.Open(app.URL + support.LinkPage(link))
	browser.Click("#edit-link")
	browser.AwaitCount("#builder-dialog[open] details", 6)
	// Without their name the chips no longer close each other, so that the audit can open them all.
	browser.Evaluate(`document.querySelectorAll("#builder details").forEach((chip) => chip.removeAttribute("name"))`)
	require.Empty(t, browser.Audit(axe))
}

func TestAxeFindsNoViolationOnThePagesOfLinksThatNoCrawlReaches(t *testing.T) {
	t.Parallel()
	axe := harness.NeedAxe(t)
	app, pat, session := support.OpenDashboard(t, "--allow-schemes=myapp")
	forApp := support.Controlled(pat, harness.Fields{"long_url": "myapp://home", "web_url": support.SomePage})
	tooMany := support.UploadFile(session, "links.csv", "url\n"+strings.Repeat(support.SomePage+"\n", 12)).Location
	browser := support.SignInBrowser(t, app, pat)
	audit := func(path, selector string) {
		browser.Open(app.URL + path)
		browser.AwaitCount(selector, 1)
		require.Empty(t, browser.Audit(axe), path)
	}
	audit(tooMany, "#limits")

	app.MustRun("site", "set", "--purpose", "organisation")
	harness.Eventually(t, 1, func() int { return app.Visit("wiki").HTML().Find("#create-link").Length() })
	audit("/wiki", "#create-link")

	// Without the focus, the app's page does not go on to the web.
	browser.BeforeEachPage("document.hasFocus = () => false")
	audit("/"+forApp.Code, "#app")
}

func TestBrowserShowsAFailureAboveTheOpenBuilder(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	browser := support.SignInBrowser(t, app, pat)
	browser.Resize(390)
	browser.Click("#options")
	browser.AwaitCount("#address:focus", 1)
	browser.Press("example.com/sale")
	app.Stop()
	browser.Click("#another")
	browser.AwaitText("dialog[open] .toast", "The server could not be reached. Check your connection and try again.")
}
