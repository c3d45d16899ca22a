package tests

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestDomainPagesWorkWithoutScript(t *testing.T) {
	t.Parallel()
	app, user, dns := startWithDNS(t)
	require.Empty(t, shown(app.SignIn(app.User("sam@example.com")).Open("/app/links").HTML(), `nav a[href="/app/domains"]`))
	session := app.SignIn(user)
	refused := session.Submit("/app/domains", url.Values{"host": {`"><b>`}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, `"><b>`, refused.Find("#host[aria-invalid]").AttrOr("value", ""))

	page := landOn(session, session.Submit("/app/domains", url.Values{"host": {customHost}}))
	path, records := page.Find("#destinations").AttrOr("action", ""), shown(page, ".dns-record code")
	require.Contains(t, landOn(session, session.Submit(path+"/verify", nil)).Find("#toasts").Text(), "not there yet")
	dns.SetTXT(records[0], records[1])
	require.Equal(t, []string{"Verified"}, shown(landOn(session, session.Submit(path+"/verify", nil)), "#domain-status"))

	refused = session.Submit(path, url.Values{"root_url": {somePage}, "not_found_url": {"ftp://<b>"}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "ftp://<b>", refused.Find("#not_found_url[aria-invalid]").AttrOr("value", ""))
	visitorOf(app, customHost).Get("/").Expect(http.StatusNotFound)
	session.Submit(path, url.Values{"root_url": {somePage}}).Expect(http.StatusSeeOther)
	visitorOf(app, customHost).Get("/").ExpectRedirect(somePage)

	question := session.Submit(path+"/remove", nil).Expect(http.StatusOK).HTML()
	require.Empty(t, shown(landOn(session, session.Submit(formOn(t, question, "form#question, #question form", nil))), "tbody tr"))
}

func TestBrowserWatchesADomainBecomeVerifiedAndMakesALinkOnIt(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, user, dns := startWithDNS(t)
	browser.Open(issueLoginLink(t, app, user))
	browser.Follow("form button")
	browser.Follow(`nav a[href="/app/domains"]`)
	browser.Click("#host")
	browser.Press(customHost + kb.Enter)
	browser.AwaitText("#domain-status", "Waiting for DNS")
	browser.Resize(360)
	require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"))
	browser.Resize(1280)

	dns.SetTXT("_terse."+customHost, browser.Evaluate(`document.querySelectorAll(".dns-record code")[1].textContent`))
	app.Clock.Advance(2 * time.Minute)
	browser.AwaitText("#domain-status", "Verified")
	browser.AwaitCount("#verify", 0)

	user.Alias("guide", numberedPage(1))
	browser.Open(app.URL + "/app/links")
	browser.Click("#create summary")
	browser.Evaluate(`document.querySelector("#domain").value = "` + customHost + `"`)
	browser.Click("#create [data-check]")
	browser.Press("guide")
	browser.Click("#long_url")
	browser.Press(somePage + kb.Enter)
	browser.AwaitCount(".link-row", 2)
	visitorOf(app, customHost).Visit("guide").ExpectRedirect(somePage)
}
