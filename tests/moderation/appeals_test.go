package moderation

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func appealFor(owner *harness.User, link harness.Link) *harness.Response {
	return owner.Do(http.MethodPost, harness.LinkPath(link.Code)+"/appeal", harness.Fields{"words": "It is my own shop."})
}

func answerAppeal(admin *harness.User, link harness.Link, outcome string) *harness.Response {
	return admin.Do(http.MethodPost, "/v1"+support.CasePath(link)+"/appeal", harness.Fields{"outcome": outcome, "reason": "Looked again."})
}

func TestModerationAppeals(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link, sam := pat.Shorten(support.SomePage), app.User("sam@example.com")
	appealFor(pat, link).ExpectProblem(http.StatusConflict, "conflict")
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	support.DecideOn(root, link, "block_host").Expect(http.StatusOK)

	form := fmt.Sprintf("/app/links/%v/appeal", link.ID)
	appealFor(sam, link).Expect(http.StatusNotFound)
	app.SignIn(sam).Submit(form, url.Values{"words": {"Not mine."}}).Expect(http.StatusNotFound)
	require.Contains(t, app.SignIn(pat).Submit(form, nil).Expect(http.StatusUnprocessableEntity).Body, "Say why")
	attempts := make(chan int)
	for range 4 {
		go func() { attempts <- appealFor(pat, link).Status }()
	}
	require.ElementsMatch(t, []int{201, 409, 409, 409}, []int{<-attempts, <-attempts, <-attempts, <-attempts})
	sam.Get(harness.LinkPath(link.Code) + "/appeal").Expect(http.StatusNotFound)

	answerAppeal(root, link, "rejected").Expect(http.StatusOK)
	answerAppeal(root, link, "accepted").ExpectProblem(http.StatusConflict, "conflict")
	require.Len(t, support.CaseOf(root, link).Blocks, 2)
	require.Contains(t, pat.Get("/v1/notices").Body, "was rejected")
	require.Contains(t, appealFor(pat, link).ExpectProblem(http.StatusConflict, "conflict"), "a day")
	app.Clock.Advance(support.OneDay)
	appealFor(pat, link).Expect(http.StatusCreated)

	answerAppeal(root, link, "accepted").Expect(http.StatusOK)
	app.Visit(link.Code).Expect(http.StatusForbidden)
	require.Len(t, support.CaseOf(root, link).Blocks, 1)
	for _, told := range []string{"/v1/notices", harness.LinkPath(link.Code) + "/appeal"} {
		require.Contains(t, pat.Get(told).Body, "still stopped by the block on example.com")
	}
	require.Regexp(t, "accept appeal.*reject appeal", root.Get("/v1/admin/audit").Body)
}

func TestModerationAcceptedAppealOverrulesASourceForAWhile(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	root, link := app.Admin("root@example.com"), pat.Shorten(support.SomePage)
	google.List(support.SomePage, "SOCIAL_ENGINEERING")
	support.AwaitVisit(t, app, link, http.StatusForbidden)
	// The wait may have moved the clock past the verdict's expiry.
	require.NoError(t, app.Server.Gate.Recheck(t.Context()))
	warning := app.Visit(link.Code)
	require.Contains(t, warning.Body, "suspected phishing")
	require.NotContains(t, warning.Body, "example.com")
	require.Equal(t, "Advisory provided by Google", warning.HTML().Find(`a[href="https://cloud.google.com/web-risk/docs/advisory"]`).Text())

	appealFor(pat, link).Expect(http.StatusCreated)
	answerAppeal(root, link, "accepted").Expect(http.StatusOK)
	require.Contains(t, support.CaseOf(root, link).Appeal.Answer, "works again")
	asked := len(google.Asked())
	app.Clock.Advance(8 * support.OneDay)
	require.NoError(t, app.Server.Gate.Recheck(t.Context()))
	require.Greater(t, len(google.Asked()), asked)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)

	app.Clock.Advance(23 * support.OneDay)
	support.AwaitVisit(t, app, link, http.StatusForbidden)
	liftAll(root, link)
	pat.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	google.List(support.NumberedPage(1), "MALWARE")
	app.Clock.Advance(8 * support.OneDay)
	support.AwaitVisit(t, app, link, http.StatusForbidden)
}

func TestModerationInABrowserFromReportToReturn(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, root, pat := support.StartConsole(t)
	link := pat.Shorten(support.SomePage)
	become := func(user *harness.User, path string) {
		address, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, user.Actor.UserID)
		require.NoError(t, err)
		browser.Open(address)
		browser.Follow("main form button")
		browser.Open(app.URL + path)
	}
	fill := func(field, text string) {
		browser.Click(field)
		browser.Press(text)
	}

	browser.Open(link.ShortURL + "+")
	browser.Follow("#report")
	browser.Evaluate(`document.querySelector("#category").focus()`)
	browser.Press("P")
	fill("#words", "Asks for a <b>password</b>")
	browser.Follow("#send")
	browser.AwaitText("h1", "Thank you for the report")

	become(root, "/admin/reports")
	browser.Follow("#reported .record-name")
	browser.AwaitText("#reports .quoted", "Asks for a <b>password</b>")
	fill("#reason", "Phishing\r") // Enter must choose no action.
	browser.Follow(`[value="block_link"]`)
	browser.AwaitText("#reports .muted", "just now · upheld")
	browser.Open(link.ShortURL)
	browser.AwaitText("h1", "This link has been blocked")

	become(pat, fmt.Sprint("/app/links/", link.ID))
	browser.AwaitText("#blocked div p", "Reason: Phishing")
	fill("#words", "It is our own sign-in page")
	browser.Click("#send-appeal")
	browser.AwaitText("#appeal-record .badge", "Waiting")

	become(root, "/admin/reports")
	browser.Follow("#appeals .record-name")
	fill("#answer", "Our mistake")
	browser.Follow(`[value="accepted"]`)
	browser.AwaitText("#appeal-record .badge", "Accepted")
	browser.Open(link.ShortURL + "+")
	browser.AwaitText("#destination", support.SomePage)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	require.Contains(t, pat.Get("/v1/notices").Body, "The link works again.")
}
