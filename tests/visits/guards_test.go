package visits

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// requireNothingLearnt tries every way to a guarded link's destination that is not a person's visit.
func requireNothingLearnt(t *testing.T, app *harness.App, link harness.Link) {
	t.Helper()
	path := "/" + link.Code
	for _, answer := range []*harness.Response{
		app.WithHeader("User-Agent", "facebookexternalhit/1.1").Get(path).Expect(http.StatusOK),
		app.WithHeader("User-Agent", "facebookexternalhit/1.1").Get(path).Expect(http.StatusOK),
		app.WithHeader("User-Agent", "curl/8.5.0").Get(path).Expect(http.StatusOK),
		app.WithHeader("Sec-Purpose", "prefetch").Get(path).Expect(http.StatusOK),
		app.Do(http.MethodHead, path, nil).Expect(http.StatusOK),
		app.Get(path + "+").Expect(http.StatusOK),
		app.Get("/url-extractor?short_url=" + link.Code).Expect(http.StatusForbidden),
	} {
		require.NotContains(t, fmt.Sprint(answer.Header, answer.Body), "example.com")
		require.Equal(t, "no-store", answer.Header.Get("Cache-Control"))
	}
}

func TestControlPasswordKeepsTheDestination(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"password": " caf\u00e9 ", "forward_query": true, "fallback_url": fallbackPage})
	requireNothingLearnt(t, app, link)
	form := app.Visit(link.Code + "?a=1").Expect(http.StatusOK)
	require.Empty(t, form.Header.Get("Set-Cookie"))
	require.Equal(t, "/"+link.Code+"?a=1", form.HTML().Find("form").AttrOr("action", ""))
	for _, wrong := range []string{"", "café", strings.Repeat("x", 100)} {
		require.NotContains(t, support.TryPassword(app.Client, link.Code, wrong).Expect(http.StatusForbidden).Body, "example.com")
	}
	support.TryPassword(app.Client, link.Code+"?a=1", " cafe\u0301 ").ExpectRedirect(support.SomePage + "?a=1")
	app.Visit(link.Code).Expect(http.StatusOK)
	support.AwaitFolded(app.Client, pat)
	require.Equal(t, map[string]int{"news.example": 1}, support.AskReport(t, pat, link.Code, "").Referrers.ByName())

	var share struct{ URL string }
	pat.Do(http.MethodPost, harness.LinkPath(link.Code)+"/share", nil).Decode(&share)
	shared := app.Get(share.URL).Expect(http.StatusOK).Body
	require.NotContains(t, shared, "example.com")
	require.Equal(t, app.Get(share.URL+"?destination="+support.SomePage).Body, app.Get(share.URL+"?destination=https://guess.example").Body)

	var stored models.Link
	require.NoError(t, app.Server.DB.Read(t.Context()).Where("code = ?", link.Code).Take(&stored).Error)
	require.Regexp(t, `^\$2a\$10\$`, stored.Control.PasswordHash)
	pat.Edit(link.Code, harness.Fields{"password": "sesame"}).Expect(http.StatusOK)
	support.TryPassword(app.Client, link.Code, " café ").Expect(http.StatusForbidden)
	require.NotRegexp(t, `sesame|\$2a`,
		pat.Get(harness.LinkPath(link.Code)).Body+pat.Get(harness.LinkPath(link.Code)+"/history").Body+app.Log.String())
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"password": strings.Repeat("é", 37)}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "72 bytes")
	pat.Edit(link.Code, harness.Fields{"password": nil}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestControlPasswordTriesAreLimited(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.TrustLoopback)
	link := support.Controlled(pat, harness.Fields{"password": "sesame"})
	guesser := support.VisitorAt(app.Client, "203.0.113.9")
	crowd := harness.AtOnce(12, func(int) *harness.Response { return support.TryPassword(guesser, link.Code, "sesame") })
	require.GreaterOrEqual(t, support.CountStatuses(crowd)[http.StatusFound], 5, "and none of them uses up a try")
	guesses := harness.AtOnce(12, func(i int) *harness.Response { return support.TryPassword(guesser, link.Code, fmt.Sprint(i)) })
	require.Equal(t, map[int]int{http.StatusForbidden: 5, http.StatusTooManyRequests: 7}, support.CountStatuses(guesses))
	require.NotEmpty(t, support.TryPassword(guesser, link.Code, "sesame").Expect(http.StatusTooManyRequests).Header.Get("Retry-After"))
	support.TryPassword(support.VisitorAt(app.Client, "203.0.113.10"), link.Code, "sesame").ExpectRedirect(support.SomePage)
	app.Clock.Advance(6 * time.Minute)
	support.TryPassword(guesser, link.Code, "sesame").ExpectRedirect(support.SomePage)
}

// No kind of visit that is not a person's may spend a click.
func TestControlClickLimitIsForPeople(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"max_clicks": 1})
	requireNothingLearnt(t, app, link)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	app.Visit(link.Code).Expect(http.StatusGone)
	app.Do(http.MethodHead, "/"+link.Code, nil).Expect(http.StatusGone)
	requireStatus(t, pat, link, "used_up")
	require.Equal(t, 1, pat.Me().URLCount)
	support.AwaitFolded(app.Client, pat)
	require.Equal(t, 1, pat.Link(link.Code).Clicks)

	pat.Edit(link.Code, harness.Fields{"max_clicks": 2, "password": "sesame", "fallback_url": fallbackPage}).Expect(http.StatusOK)
	support.TryPassword(app.Client, link.Code, "wrong").Expect(http.StatusForbidden)
	support.TryPassword(app.WithHeader("User-Agent", "curl/8.5.0"), link.Code, "sesame").Expect(http.StatusOK)
	support.TryPassword(app.Client, link.Code, "sesame").ExpectRedirect(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(fallbackPage)

	require.Contains(t, pat.Edit(link.Code, harness.Fields{"max_clicks": nil, "password": nil}).Body, `"used_clicks":0`)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	for _, limit := range []any{0, -1, 1.5, "3", 1e10} {
		pat.Edit(link.Code, harness.Fields{"max_clicks": limit}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestControlClickLimitIsExactAcrossNodes(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	nodes := []*harness.App{app, app.Another("--no-rate-limits")}
	link := support.Controlled(pat, harness.Fields{"max_clicks": 17})
	answers := harness.AtOnce(70, func(i int) *harness.Response {
		if i%7 == 0 { // An edit must not put an old count back.
			return pat.Edit(link.Code, harness.Fields{"title": fmt.Sprint(i)})
		}
		return nodes[i%2].Visit(link.Code)
	})
	require.Equal(t, map[int]int{http.StatusOK: 10, http.StatusFound: 17, http.StatusGone: 43}, support.CountStatuses(answers))
	pat.AwaitClicks(link.Code, 17)
}

func TestControlPasswordPageInABrowser(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	behind := harness.Start(t).URL + "/healthz"
	link := support.Controlled(pat, harness.Fields{"long_url": behind, "password": "sesame"})
	browser.Open(app.URL + "/" + link.Code)
	browser.Await("document.activeElement.id", "password")
	browser.Press("wrong")
	browser.Follow("form button")
	browser.AwaitCount("#password[aria-invalid]", 1)
	browser.Await("document.activeElement.id", "password")
	browser.Press("sesame")
	browser.Follow("form button")
	browser.Await("location.href", behind)
}
