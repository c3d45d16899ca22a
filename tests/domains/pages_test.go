package domains

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestDomainPagesWorkWithoutScript(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	require.Empty(t, support.Shown(app.SignIn(app.User("sam@example.com")).Open("/app/links").HTML(), `nav a[href="/app/domains"]`))
	session := app.SignIn(user)
	refused := session.Submit("/app/domains", url.Values{"host": {`"><b>`}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, `"><b>`, refused.Find("#host[aria-invalid]").AttrOr("value", ""))

	page := support.LandOn(session, session.Submit("/app/domains", url.Values{"host": {support.CustomHost}}))
	path, records := page.Find("#destinations").AttrOr("action", ""), support.Shown(page, ".dns-record code")
	require.Contains(t, support.LandOn(session, session.Submit(path+"/verify", nil)).Find("#toasts").Text(), "not there yet")
	dns.SetTXT(records[0], records[1])
	require.Equal(t, []string{"Verified"}, support.Shown(support.LandOn(session, session.Submit(path+"/verify", nil)), "#domain-status"))

	refused = session.Submit(path, url.Values{"root_url": {support.SomePage}, "not_found_url": {"ftp://<b>"}}).
		Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "ftp://<b>", refused.Find("#not_found_url[aria-invalid]").AttrOr("value", ""))
	support.VisitorOf(app, support.CustomHost).Get("/").Expect(http.StatusNotFound)
	session.Submit(path, url.Values{"root_url": {support.SomePage}}).Expect(http.StatusSeeOther)
	support.VisitorOf(app, support.CustomHost).Get("/").ExpectRedirect(support.SomePage)

	question := session.Submit(path+"/remove", nil).Expect(http.StatusOK).HTML()
	require.Empty(t,
		support.Shown(support.LandOn(session, session.Submit(support.FormOn(t, question, "form#question, #question form", nil))), "tbody tr"))
}

func TestBrowserWatchesADomainBecomeVerifiedAndMakesALinkOnIt(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, user, dns := support.StartWithDNS(t)
	browser.Open(support.IssueLoginLink(t, app, user))
	browser.Follow("form button")
	browser.Follow(`nav a[href="/app/domains"]`)
	browser.Click("#host")
	browser.Press(support.CustomHost + kb.Enter)
	browser.AwaitText("#domain-status", "Waiting for DNS")
	browser.Resize(360)
	require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"))
	browser.Resize(1280)

	dns.SetTXT("_terse."+support.CustomHost, browser.Evaluate(`document.querySelectorAll(".dns-record code")[1].textContent`))
	app.Clock.Advance(2 * time.Minute)
	browser.AwaitText("#domain-status", "Verified")
	browser.AwaitCount("#verify", 0)

	user.Alias("guide", support.NumberedPage(1))
	browser.Open(app.URL + "/app/links")
	browser.Click("#options")
	browser.AwaitCount("#domain", 1)
	browser.Evaluate(`document.querySelector("#domain").value = "` + support.CustomHost + `"`)
	browser.Click("#custom_alias")
	browser.Press("guide")
	browser.Click("#address")
	browser.Press(support.SomePage + kb.Enter)
	browser.AwaitCount(".link-row", 2)
	support.VisitorOf(app, support.CustomHost).Visit("guide").ExpectRedirect(support.SomePage)
}
