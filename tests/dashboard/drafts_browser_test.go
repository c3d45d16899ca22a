package dashboard

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func awaitValue(browser *harness.Browser, selector, want string) {
	browser.Await(fmt.Sprintf("document.querySelector(%q).value", selector), want)
}

// holdAnswers lets the page's requests reach the server, and keeps each answer until the page calls deliver() or lose().
func holdAnswers(browser *harness.Browser) {
	browser.Evaluate(`(() => {
		const real = window.fetch;
		window.fetch = (...request) => real(...request).then((answer) => new Promise((resolve, reject) => {
			window.deliver = () => (window.fetch = real, window.deliver = undefined, resolve(answer));
			window.lose = () => (window.fetch = real, window.deliver = undefined, reject(new TypeError("Failed to fetch")));
		}));
	})()`)
}

func endAnswer(browser *harness.Browser, how string) {
	browser.Await("typeof window.deliver", "function")
	browser.Evaluate(how + "()")
}

func TestBrowserKeepsAToastForItsPageWhenAPreviewIsDrawnInBetween(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	browser := support.SignInBrowser(t, app, pat)
	browser.Open(app.URL + support.LinkPage(link))
	browser.Click("#edit-link")
	browser.AwaitCount("#builder-dialog[open] #title", 1)

	// The form is saved, and the preview of the last key arrives before the redirect is followed.
	browser.Evaluate(`(async () => {
		const form = document.querySelector("#edit");
		form.elements.title.value = "Spring";
		await fetch(form.getAttribute("action"), {method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual"});
		form.dispatchEvent(new Event("input", {bubbles: true}));
		form.parentElement.removeAttribute("data-unsaved");
		document.querySelector("#outcome").replaceChildren();
	})()`)
	browser.AwaitCount("#outcome-link", 1)
	browser.Open(app.URL + support.LinkPage(link))
	browser.AwaitText("#toasts", "Changes saved.")
}

func TestBrowserKeepsALinkPagesFiltersThroughItsButtonsAndItsBuilder(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.NumberedPage(1))
	browser := support.SignInBrowser(t, app, pat)
	browser.Open(app.URL + support.LinkPage(link))
	browser.Click(`[data-view="range:Custom"]`)
	browser.Click("#range button")
	browser.Await("document.activeElement.dataset.view", "range:Custom")
	browser.Click(`[data-view="range:7 days"]`)
	browser.Await("location.search", "?range=7d")
	browser.Click("#share")
	browser.AwaitCount("#unshare", 1)
	require.Equal(t, "?range=7d", browser.Evaluate("location.search"))

	browser.Click("#edit-link")
	browser.Click("#title")
	pat.Edit(link.Code, harness.Fields{"title": "Theirs"}).Expect(http.StatusOK)
	browser.Press("Mine" + kb.Enter)
	browser.AwaitText(".conflict dd", "Theirs")
	awaitValue(browser, "#title", "Mine")
	browser.Click("#save")
	browser.AwaitText("#toasts", "Changes saved.")
	require.Equal(t, []string{"Mine", support.NumberedPage(1)}, []string{pat.Link(link.Code).Title, pat.Link(link.Code).LongURL})
	require.Equal(t, "?range=7d", browser.Evaluate("location.search"))
}

func TestBrowserOffersNoLinksOfAnotherFilterWhileASearchWaitsOrFails(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	pat.Alias("keep", support.NumberedPage(1))
	pat.Alias("drop", support.NumberedPage(2))
	browser := support.SignInBrowser(t, app, pat)
	holdAnswers(browser)
	browser.Click("#q")
	browser.Press("d")
	browser.AwaitCount("[inert] #select-all", 1)
	endAnswer(browser, "lose")
	browser.AwaitCount("#select-all, [form=bulk]", 0)
	browser.AwaitText("#results[role=alert] a", "Try again")

	browser.Press("rop")
	browser.AwaitCount("#results:not([inert]) [form=bulk]", 1)
}

func TestBrowserRetriesACreateAndKeepsWhatIsTypedMeanwhile(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	browser := support.SignInBrowser(t, app, pat)
	browser.Click("#options")
	browser.Click("#custom_alias")
	browser.Press("onc")
	browser.AwaitText("#custom_alias-note", "This alias is available.")
	browser.Evaluate(`(window.online = fetch, window.fetch = () => Promise.reject(new TypeError("Failed to fetch")))`)
	browser.Press("e")
	browser.AwaitText("#custom_alias-note", "This alias could not be checked. It is checked again when you save.")
	browser.AwaitText("#outcome", "The preview could not be drawn.")
	browser.Evaluate("window.fetch = window.online")

	browser.Evaluate("window.confirm = () => true")
	browser.Click("#builder [data-close]")
	browser.Click("#long_url")
	holdAnswers(browser)
	browser.Press(support.SomePage + kb.Enter)
	endAnswer(browser, "lose")
	browser.AwaitCount("#toasts .danger", 1)
	holdAnswers(browser)
	browser.Press(kb.Enter + "/next")
	endAnswer(browser, "deliver")
	browser.AwaitCount("#made", 1)
	require.Len(t, pat.List("").Items, 1)
	awaitValue(browser, "#long_url", support.SomePage+"/next")
}

func TestBrowserShowsAStartInItsOwnZoneOnTheFirstPage(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	day := app.Clock.Now().UTC().Add(3 * support.OneDay).Format(time.DateOnly)
	link := pat.Create(harness.Fields{"long_url": support.SomePage, "starts_at": day + "T09:00:00Z"}).Expect(http.StatusCreated).Link()
	browser := support.SignInBrowser(t, app, pat)
	browser.Await("document.cookie.includes('terse_zone')", "true")
	browser.Evaluate(`document.cookie = "terse_zone=; Path=/app; Max-Age=0"`)
	browser.Open(app.URL + support.EditPage(link))
	awaitValue(browser, "#starts_at", day+"T14:30")
	require.Contains(t, browser.Evaluate(`document.querySelector("#starts_at-note").textContent`), "in Asia/")
}
