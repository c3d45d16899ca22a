package moderation

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

func startWithWebRisk(t *testing.T, flags ...string) (*harness.App, *harness.User, *fakes.WebRisk) {
	t.Helper()
	service := fakes.NewWebRisk(t)
	app := harness.Start(t, slices.Concat(service.Flags(), flags)...)
	return app, app.User("pat@example.com"), service
}

func TestWebRiskIsAskedAboutWhatVisitorsAreSentTo(t *testing.T) {
	t.Parallel()
	app, pat, service := startWithWebRisk(t)
	link := pat.Shorten("bücher.example/a b?x=1&threatTypes=NONE&key=%26")
	location := app.Visit(link.Code).Expect(http.StatusFound).Location
	pat.Edit(link.Code, harness.Fields{"title": "Books"}).Expect(http.StatusOK)
	require.Equal(t, []string{location}, service.Asked(), "neither a visit nor a new title costs a lookup")
}

func TestWebRiskIsNotAskedWithoutAKey(t *testing.T) {
	t.Parallel()
	_, pat, service := startWithWebRisk(t, "--web-risk-key=")
	pat.Shorten("https://example.com/")
	require.Empty(t, service.Asked())
}

func TestWebRiskListingStopsCreatesAndEdits(t *testing.T) {
	t.Parallel()
	app, pat, service := startWithWebRisk(t)
	link := pat.Shorten("https://example.com/clean")
	for threatType, word := range map[string]string{
		"MALWARE": "malware", "SOCIAL_ENGINEERING": "phishing", "UNWANTED_SOFTWARE": "unwanted software",
	} {
		listed := "https://listed.example/" + threatType
		service.List(listed, threatType)
		for _, answer := range []*harness.Response{
			pat.Create(harness.Fields{"long_url": listed}),
			pat.Do(http.MethodPost, "/url-shortener", harness.Fields{"url": listed}),
			pat.Do(http.MethodPost, "/short", harness.Fields{"url": listed}),
			pat.Edit(link.Code, harness.Fields{"long_url": listed}),
		} {
			detail := answer.ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
			require.Contains(t, detail, "suspected "+word)
			require.Contains(t, detail, "Google Web Risk")
		}
	}
	app.Visit(link.Code).ExpectRedirect(link.LongURL)

	service.List(link.LongURL, "MALWARE")
	pat.Create(harness.Fields{"long_url": link.LongURL}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
	require.Len(t, pat.List("").Items, 1)
	require.Equal(t, 1, pat.Me().URLCount)
}

func TestWebRiskTroubleGetsThreeTriesAndSavesNothing(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]fakes.Trouble{
		"over quota": fakes.OverQuota, "outage": fakes.Outage, "cut short": fakes.HangUp,
		"a page": fakes.Garbage("<html>Sign in to the network</html>"), "no body": fakes.Garbage(""),
		"null": fakes.Garbage("null"), "another object": fakes.Garbage(`{"error":"busy"}`),
		"an empty threat": fakes.Garbage(`{"threat":{}}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, pat, service := startWithWebRisk(t)
			service.Fail(2, trouble)
			link := pat.Shorten("https://example.com/third-try")
			require.Len(t, service.Asked(), 3)

			service.Fail(100, trouble)
			unchecked := harness.Fields{"long_url": "https://example.com/unchecked"}
			pat.Create(unchecked).ExpectProblem(http.StatusServiceUnavailable, "check-unavailable")
			require.Len(t, service.Asked(), 6)
			pat.Edit(link.Code, unchecked).ExpectProblem(http.StatusServiceUnavailable, "check-unavailable")
			require.Len(t, service.Asked(), 9)

			app.Visit(link.Code).ExpectRedirect(link.LongURL)
			require.Len(t, pat.List("").Items, 1)
			require.Equal(t, 1, pat.Me().URLCount)
			require.Contains(t, app.Log.String(), "Web Risk")
			require.NotContains(t, app.Log.String(), fakes.WebRiskKey)
		})
	}
}

func TestWebRiskThatDoesNotAnswerIsTriedAgain(t *testing.T) {
	t.Parallel()
	_, pat, service := startWithWebRisk(t)
	service.Fail(1, fakes.Slow)
	pat.Shorten("https://example.com/")
	require.Len(t, service.Asked(), 2)
}

func TestWebRiskWithAWrongKeyIsAskedOnce(t *testing.T) {
	t.Parallel()
	app, pat, service := startWithWebRisk(t, "--web-risk-key=mistyped")
	answer := pat.Create(harness.Fields{"long_url": "https://example.com/"})
	answer.ExpectProblem(http.StatusServiceUnavailable, "check-unavailable")
	require.Len(t, service.Asked(), 1)
	require.Empty(t, pat.List("").Items)
	require.Contains(t, app.Log.String(), "API_KEY_INVALID")
	require.NotContains(t, app.Log.String()+answer.Body, "mistyped")
}
