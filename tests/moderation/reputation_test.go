package moderation

import (
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/destination"
	"terse/app/reputation"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const googleAdvisory = "Advisory provided by Google"

func expectUnchecked(user *harness.User, longURL string) {
	user.Create(harness.Fields{"long_url": longURL}).ExpectProblem(http.StatusServiceUnavailable, "check-unavailable")
}

func firstSourceState(t *testing.T, app *harness.App) reputation.State {
	states, err := app.Server.Gate.States(t.Context())
	require.NoError(t, err)
	return states[0]
}

func TestReputationOfEachService(t *testing.T) {
	t.Parallel()
	urlhaus, filter := fakes.NewURLhaus(t), fakes.NewDNSFilter(t)
	urlhaus.List("https://xn--bcher-kva.example/a.exe", "MALWARE")
	filter.List("xn--bcher-kva.example", "MALWARE")
	for name, service := range map[string]interface {
		Flags() []string
		Fail(int, fakes.Trouble)
		Asked() []string
	}{"URLhaus": urlhaus, "Cloudflare": filter} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, pat := support.StartPremium(t, service.Flags()...)
			detail := support.ExpectUnsafe(pat, "HTTPS://BÜCHER.example.:443/a.exe#x")
			require.Contains(t, detail, name)
			require.NotContains(t, detail, "Google")

			troubles := []fakes.Trouble{
				fakes.Status(http.StatusTooManyRequests), fakes.HangUp, fakes.Garbage("<html>"), fakes.Garbage("{}"), fakes.Slow,
			}
			for i, trouble := range troubles {
				before := len(service.Asked())
				service.Fail(3, trouble)
				expectUnchecked(pat, support.SomePage)
				require.Len(t, service.Asked(), before+3)
				pat.Shorten(support.NumberedPage(i))
			}
			require.Equal(t, len(troubles), pat.Me().URLCount)
			require.NotContains(t, app.Log.String(), fakes.URLhausKey)
		})
	}
}

func TestReputationWithAWrongURLhausKey(t *testing.T) {
	t.Parallel()
	service := fakes.NewURLhaus(t)
	app, pat := support.StartPremium(t, append(service.Flags(), "--urlhaus-key=mistyped")...)
	expectUnchecked(pat, support.SomePage)
	require.Len(t, service.Asked(), 1)
	require.Contains(t, firstSourceState(t, app).Detail, "unknown_auth_key")
	require.NotContains(t, app.Log.String(), "mistyped")

	doctor := app.With("TERSE_URLHAUS_URL="+service.URL, "TERSE_URLHAUS_KEY=mistyped").Run("doctor")
	require.NotZero(t, doctor.Code)
	require.Contains(t, doctor.Stdout, "FAIL  URLhaus answers")
}

func TestReputationOddDestinationsDoNotRestTheDNSFilter(t *testing.T) {
	t.Parallel()
	filter := fakes.NewDNSFilter(t)
	_, pat := support.StartPremium(t, filter.Flags()...)
	pat.Shorten("https://93.184.216.34/")
	require.Empty(t, filter.Asked())
	filter.Fail(12, fakes.Garbage(`{"Status":2}`))
	for range 4 {
		expectUnchecked(pat, "https://broken.example/")
	}
	filter.Fail(1, fakes.Garbage(`{"Status":3}`))
	pat.Shorten("https://not-yet.example/")
}

func TestReputationServicesAreAskedSideBySide(t *testing.T) {
	t.Parallel()
	google, urlhaus := fakes.NewWebRisk(t), fakes.NewURLhaus(t)
	_, pat := support.StartPremium(t, slices.Concat(google.Flags(), urlhaus.Flags())...)
	var both sync.WaitGroup
	both.Add(2)
	afterBoth := func(body string) fakes.Trouble {
		return func(w http.ResponseWriter, r *http.Request) {
			both.Done()
			both.Wait()
			fakes.Garbage(body)(w, r)
		}
	}
	google.Fail(1, afterBoth("{}"))
	urlhaus.Fail(1, afterBoth(`{"query_status":"ok"}`))
	require.Contains(t, support.ExpectUnsafe(pat, support.SomePage), "URLhaus")
	require.Len(t, google.Asked(), 1, "neither waited out the other")
}

func TestReputationRestsADeadService(t *testing.T) {
	t.Parallel()
	google, urlhaus := fakes.NewWebRisk(t), fakes.NewURLhaus(t)
	app, pat := support.StartPremium(t, slices.Concat(google.Flags(), urlhaus.Flags())...)
	app.Clock.Freeze(time.Now())
	other := app.Another()
	require.Equal(t, reputation.Untried, firstSourceState(t, other).Health)
	google.Fail(10, fakes.Outage)
	support.ShortenMany(pat, 8)
	require.Len(t, google.Asked(), 9, "three creates had three tries")
	require.Equal(t, reputation.Failing, firstSourceState(t, other).Health)

	app.Clock.Advance(11 * time.Second)
	pat.Shorten(support.NumberedPage(10))
	urlhaus.Fail(3, fakes.HangUp)
	expectUnchecked(pat, support.SomePage)
	require.Len(t, google.Asked(), 10, "one create tried it once")

	app.Clock.Advance(11 * time.Second)
	google.List(support.SomePage, "MALWARE")
	require.Contains(t, support.ExpectUnsafe(pat, support.SomePage), googleAdvisory)
	require.Equal(t, reputation.Working, firstSourceState(t, other).Health)
}

func TestReputationFormCreditsGoogleOnlyForItsVerdicts(t *testing.T) {
	t.Parallel()
	google, urlhaus := fakes.NewWebRisk(t), fakes.NewURLhaus(t)
	app, pat := support.StartPremium(t, slices.Concat(google.Flags(), urlhaus.Flags())...)
	google.List(support.NumberedPage(1), "SOCIAL_ENGINEERING")
	urlhaus.List(support.NumberedPage(2), "MALWARE")
	session := app.SignIn(pat)
	page := session.Submit("/app/links", url.Values{"long_url": {support.NumberedPage(1)}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, googleAdvisory, page.Find(`a[href="https://cloud.google.com/web-risk/docs/advisory"]`).Text())
	require.Equal(t, 1, page.Find(`a[href="https://www.antiphishing.org"]`).Length())
	require.NotContains(t, session.Submit("/app/links", url.Values{"long_url": {support.NumberedPage(2)}}).
		Expect(http.StatusUnprocessableEntity).Body, "Google")
}

func TestReputationOfShortenersAndTheAllowlist(t *testing.T) {
	t.Parallel()
	google := fakes.NewWebRisk(t)
	app, pat := support.StartPremium(t, google.Flags()...)
	require.Contains(t, support.ExpectUnsafe(pat, "https://WWW.Bit.ly./abc"), "shortener")
	pat.Shorten("https://youtu.be/abc")
	pat.Shorten("https://rabbit.ly/abc")
	pat.On(app.Another("--allow-shorteners").Client).Shorten("https://bit.ly/abc")

	const ours = "https://bit.ly/ours/1"
	google.List(ours, "MALWARE")
	app.MustRun("allow", "add", "bit.ly/ours/", "--reason", "Our campaign")
	require.Contains(t, app.MustRun("allow", "list"), "Our campaign")
	pat.Shorten(ours)
	support.ExpectUnsafe(pat, "https://bit.ly/theirs")

	parsed, err := destination.Parse(ours)
	require.NoError(t, err)
	findings, err := app.Server.Gate.Examine(t.Context(), access.Operator, parsed)
	require.NoError(t, err)
	outcomes := map[string]reputation.Outcome{}
	for _, finding := range findings {
		outcomes[finding.Source] = finding.Outcome
	}
	require.Equal(t, map[string]reputation.Outcome{
		"Address": "clean", "Blocklist": "clean", "Allowlist": "allowed", "Other shorteners": "refused", "Google Web Risk": "refused",
	}, outcomes)

	app.MustRun("block", "add", "bit.ly/ours/2")
	support.ExpectUnsafe(pat, "https://bit.ly/ours/2")
	app.MustRun("allow", "remove", "bit.ly/ours/")
	support.ExpectUnsafe(pat, ours)
	require.NotZero(t, app.Run("allow", "remove", "bit.ly/ours/").Code)
}
