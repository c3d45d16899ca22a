package moderation

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/reputation"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func startWithFeed(t *testing.T, text string) (*harness.App, *harness.User, *fakes.Feed) {
	feed := fakes.NewFeed(t, text)
	app, pat := support.StartPremium(t, feed.Flags()...)
	awaitHealth(t, app, reputation.Working)
	return app, pat, feed
}

func awaitHealth(t *testing.T, app *harness.App, want reputation.Health) {
	harness.Eventually(t, want, func() reputation.Health { return firstSourceState(t, app).Health })
}

func TestReputationFeedMatchesAsABrowserReads(t *testing.T) {
	t.Parallel()
	app, pat, feed := startWithFeed(t, "# A list\r\n127.0.0.1 localhost\r\n0.0.0.0\tEvil.example. bücher.example # two\r\n"+
		"93.184.216.34\rco.uk\nhttp://shared.example/bad\nhttps://shared.example/kit/\nhttps://app.example/#/bad\n"+
		`"1","2026-01-01 00:00:00","http://files.example/a,b.exe","online"`)
	other := pat.On(app.Another().Client)
	for _, listed := range []string{
		"EVIL.example", "a.b.evil.example./x", "https://%65vil.example:8443", "evil。example", "xn--bcher-kva.example",
		"http://1572395042/", "http://0x5d.0270.216.34/", "http://[::ffff:93.184.216.34]/",
		"shared.example/%62ad?x=1", "shared.example/x/..//kit/a.php", "files.example/a,b.exe",
	} {
		other.Create(harness.Fields{"long_url": listed}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
	}
	for _, clean := range []string{
		"notevil.example", "evil.example.com", "shared.example", "shared.example/badge", "example.co.uk", "app.example",
	} {
		other.Shorten(clean)
	}
	require.Len(t, feed.Asked(), 1, "the nodes share one download")
}

func TestReputationFeedKeepsItsListThroughTrouble(t *testing.T) {
	t.Parallel()
	for problem, trouble := range map[string]fakes.Trouble{
		"status 429": fakes.Status(http.StatusTooManyRequests), "status 403": fakes.Status(http.StatusForbidden),
		"empty": fakes.Garbage("# Nothing\n"), "web page": fakes.Garbage("\n<html>\nother.example\n"),
		"line 1": fakes.Garbage(`{"error": "` + fakes.FeedKey + `"}`), "unexpected EOF": fakes.HangUp,
		"128 MiB": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "200000000") },
		"Location": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/%zz/"+fakes.FeedKey)
			w.WriteHeader(http.StatusFound)
		},
	} {
		t.Run(problem, func(t *testing.T) {
			t.Parallel()
			app, pat, feed := startWithFeed(t, "evil.example")
			feed.Fail(1, trouble)
			app.Clock.Advance(61 * time.Minute)
			awaitHealth(t, app, reputation.Failing)
			state := firstSourceState(t, app)
			require.Contains(t, state.Detail, problem)
			require.NotContains(t, support.ExpectUnsafe(pat, "evil.example")+state.Name+state.Detail+app.Log.String(), fakes.FeedKey)
		})
	}
}

func TestReputationFeedThatIsSlowHoldsNothingUp(t *testing.T) {
	t.Parallel()
	app, pat, feed := startWithFeed(t, "evil.example")
	feed.Fail(1, fakes.Slow)
	app.Clock.Advance(61 * time.Minute)
	harness.Eventually(t, 2, func() int { return len(feed.Asked()) })
	support.ExpectUnsafe(pat, "evil.example")
	pat.Shorten(support.SomePage)
}

func TestReputationFeedBlocksAndReleasesSavedLinks(t *testing.T) {
	t.Parallel()
	app, pat, feed := startWithFeed(t, "evil.example")
	turned, clean := pat.Shorten("https://www.turned.example/a"), pat.Shorten(support.SomePage)
	feed.Publish("turned.example")
	support.AwaitVisit(t, app, turned, http.StatusForbidden)
	app.Visit(clean.Code).ExpectRedirect(support.SomePage)
	feed.Publish("other.example")
	support.AwaitVisit(t, app, turned, http.StatusFound)
	pat.Shorten("evil.example")
}

func TestReputationFeedReachesNewLinksOutOfTurn(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	pat.Shorten("https://evil.example/")
	app.Stop()
	node := app.Another(append(fakes.NewFeed(t, "evil.example").Flags(), "--role=app")...)
	// The rotation has just passed the link.
	require.NoError(t, node.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Save(&models.Counter{Name: "feed sweep", Value: 1}).Error
	}))
	require.NoError(t, node.Server.Feeds.Refresh(t.Context()))
	require.NoError(t, node.Server.Gate.Sweep(t.Context()))
	require.Equal(t, 1, support.CountRows(t, node, "blocks"))
}
