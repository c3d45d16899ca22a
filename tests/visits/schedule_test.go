package visits

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const fallbackPage = "https://example.org/sold-out"

func requireStatus(t *testing.T, user *harness.User, link harness.Link, want string) {
	t.Helper()
	require.Equal(t, want, user.Link(link.Code).Status)
	for _, status := range []string{"active", "scheduled", "expired", "used_up", "blocked"} {
		require.Equal(t, status == want, len(user.List("q="+link.Code+"&status="+status).Items) == 1, "listed as %s", status)
	}
}

func TestControlStartHoldsToTheSecond(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	link := support.Controlled(pat, harness.Fields{"starts_at": app.Clock.Now().Add(time.Hour), "fallback_url": fallbackPage})
	app.Clock.Advance(time.Hour - time.Second)
	for _, path := range []string{"/" + link.Code, "/" + link.Code + "+", "/url-extractor?short_url=" + link.Code} {
		require.NotContains(t, app.Get(path).Expect(http.StatusNotFound).Body, "example.")
	}
	requireStatus(t, pat, link, "scheduled")
	require.Equal(t, 1, pat.Me().URLCount)
	app.Clock.Advance(time.Second)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	requireStatus(t, pat, link, "active")

	day := app.Clock.Now().AddDate(0, 0, 2).Format(time.DateOnly)
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"starts_at": day}).Expect(http.StatusOK).Body, `"starts_at":"`+day+`T00:00:00Z"`)
	late := harness.Fields{"long_url": support.SomePage, "starts_at": app.Clock.Now().Add(31 * support.OneDay)}
	require.Contains(t, pat.Create(late).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "before it starts")
	pat.Edit(link.Code, late).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	pat.Edit(link.Code, harness.Fields{"starts_at": nil}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestControlFallbackHoldsASlotUntilTheTiersLifetime(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	end := app.Clock.Now().Add(support.OneDay)
	link := support.Controlled(pat, harness.Fields{"expiration_date": end, "fallback_url": fallbackPage})
	require.Equal(t, end, *link.ExpiresAt)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)

	app.Clock.Advance(support.OneDay)
	app.Visit(link.Code).ExpectRedirect(fallbackPage)
	require.Contains(t, app.Visit(link.Code+"+").Expect(http.StatusOK).Body, fallbackPage)
	requireStatus(t, pat, link, "expired")
	require.Equal(t, 1, pat.Me().URLCount)
	pat.AwaitClicks(link.Code, 2)
	require.Equal(t, map[string]int{support.SomePage: 1, fallbackPage: 1}, support.AskReport(t, pat, link.Code, "").Destinations.ByName())

	app.Clock.Advance(29 * support.OneDay)
	app.Visit(link.Code).Expect(http.StatusGone)
	require.Zero(t, pat.Me().URLCount)
	pat.Renew(link.Code).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	pat.Delete(link.Code).Expect(http.StatusNoContent)
	app.Visit(link.Code).Expect(http.StatusGone)
}

func TestControlFallbackComesAndGoesWithoutMovingTheEnd(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	end := app.Clock.Now().Add(support.OneDay)
	link := support.ShortenUntil(pat, end)
	setFallback := func(to any) harness.Link {
		return pat.Edit(link.Code, harness.Fields{"fallback_url": to}).Expect(http.StatusOK).Link()
	}
	require.Equal(t, end, *setFallback(fallbackPage).ExpiresAt)
	require.Equal(t, end, *setFallback(nil).ExpiresAt)

	app.Clock.Advance(2 * support.OneDay)
	require.Zero(t, pat.Me().URLCount)
	require.Equal(t, "expired", setFallback(fallbackPage).Status)
	app.Visit(link.Code).ExpectRedirect(fallbackPage)
	require.Equal(t, 1, pat.Me().URLCount)
	setFallback(nil)
	app.Visit(link.Code).Expect(http.StatusGone)
	require.Zero(t, pat.Me().URLCount)

	support.ShortenMany(pat, 10)
	pat.Edit(link.Code, harness.Fields{"fallback_url": fallbackPage}).ExpectProblem(http.StatusForbidden, "quota-exceeded")
	app.MustRun("doctor")
}

func TestControlForwardsTheQueryAsItCame(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for _, c := range [][3]string{
		{"/r?v=1#top", "Sales%20Area=north&a.b=1&t=x&t=y", "/r?v=1&Sales%20Area=north&a.b=1&t=x&t=y#top"},
		{"/join?ref=partner7", "ref=blog.example.com", "/join?ref=partner7"},
		{"/join?ref=partner7", "%72ef=x&ref&a=1", "/join?ref=partner7&a=1"},
		{"/a?b+c=1", "b%20c=2&flag&e=", "/a?b+c=1&flag&e="},
		{"/a#/route?x=1", "x=2", "/a?x=2#/route?x=1"},
		{"/a?", "k[]=%zz;y", "/a?k[]=%zz;y"},
		{"/a?x=1&", "&&y=%0d%0a", "/a?x=1&y=%0d%0a"},
		{"/a", "qr=1&é=ü", "/a?%C3%A9=%C3%BC"},
		{"/a?x=1", "", "/a?x=1"},
	} {
		const site = "https://example.com"
		link := support.Controlled(pat, harness.Fields{"long_url": site + c[0], "forward_query": true})
		app.Visit(link.Code + "?" + c[1]).ExpectRedirect(site + c[2])
		pat.Edit(link.Code, harness.Fields{"forward_query": false}).Expect(http.StatusOK)
		app.Visit(link.Code + "?" + c[1]).ExpectRedirect(site + c[0])
	}
}

func TestControlMakesALinkNoRepeat(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--anonymous")
	plain := pat.Shorten(support.SomePage)
	locked := support.Controlled(pat, harness.Fields{"password": "sesame"})
	require.NotEqual(t, plain.Code, locked.Code)
	pat.Edit(plain.Code, harness.Fields{"max_clicks": 3}).Expect(http.StatusOK)
	app.Visit(pat.Shorten(support.SomePage).Code).ExpectRedirect(support.SomePage)

	refusal := app.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": support.SomePage, "password": "sesame"})
	require.Contains(t, refusal.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "need an account")
}
