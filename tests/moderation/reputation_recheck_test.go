package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/reputation"
	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
)

// startRechecking stops the clock at the start of a UTC day, when a fresh budget begins.
func startRechecking(t *testing.T, flags ...string) (*harness.App, *harness.User, *fakes.WebRisk) {
	google := fakes.NewWebRisk(t)
	app, pat := startPremium(t, append(google.Flags(), flags...)...)
	app.Clock.Freeze(time.Now().Truncate(oneDay).Add(oneDay))
	google.Follow(app.Clock.Now)
	return app, pat, google
}

func TestReputationRecheckBlocksAndReleases(t *testing.T) {
	t.Parallel()
	app, pat, google := startRechecking(t)
	link := pat.Shorten(somePage)
	google.List(somePage, "SOCIAL_ENGINEERING")
	awaitVisit(t, app, link, http.StatusForbidden)
	google.Fail(1000, fakes.Outage)

	db := app.Server.DB.Read(t.Context())
	var notice models.Notice
	require.NoError(t, db.Where("user_id = ?", pat.Actor.UserID).Take(&notice).Error)
	require.Contains(t, notice.Title, link.Code+" was blocked")
	require.NotContains(t, notice.Body, "Google", "a notice outlives the verdict")
	var stored models.Link
	require.NoError(t, db.Take(&stored).Error)
	require.True(t, stored.CheckedAt.After(stored.CreatedAt))

	var block models.Block
	require.NoError(t, db.Take(&block).Error)
	warning, advisory := reputation.Warning(&block, block.ExpiresAt.Add(-time.Second))
	require.Contains(t, warning, "suspected phishing")
	require.Equal(t, googleAdvisory, advisory[0].Text)

	app.Clock.Advance(10 * time.Minute)
	awaitHealth(t, app, reputation.Failing)
	page := app.Visit(link.Code).Expect(http.StatusForbidden).Body
	require.NotContains(t, page, "Google")
	require.NotContains(t, page, "suspected phishing")

	google.List(somePage, "")
	google.Fail(0, nil)
	awaitVisit(t, app, link, http.StatusFound)
}

func TestReputationAllowlistReleasesWhatASourceBlocked(t *testing.T) {
	t.Parallel()
	app, pat, google := startRechecking(t)
	ours, theirs := pat.Shorten("https://shared.example/ours/1"), pat.Shorten("https://shared.example/theirs")
	google.List(ours.LongURL, "MALWARE")
	google.List(theirs.LongURL, "MALWARE")
	awaitVisit(t, app, ours, http.StatusForbidden)
	awaitVisit(t, app, theirs, http.StatusForbidden)
	require.Contains(t, app.MustRun("allow", "add", "shared.example/ours/"), "released: 1")
	awaitVisit(t, app, ours, http.StatusFound)

	app.Clock.Advance(8 * oneDay)
	require.NoError(t, app.Server.Links.Gate.Recheck(t.Context()))
	app.Visit(ours.Code).Expect(http.StatusFound)
	app.Visit(theirs.Code).Expect(http.StatusForbidden)
}

func TestReputationBudgetIsSharedAndGoesToNewAndBusyLinks(t *testing.T) {
	t.Parallel()
	app, pat, google := startRechecking(t, "--recheck-budget=0")
	old := shortenMany(pat, 5)
	app.Clock.Advance(8 * oneDay)
	app.Visit(old[3].Code)
	pat.AwaitClicks(old[3].Code, 1)
	fresh := pat.Shorten(somePage)
	app.Stop()
	app.Clock.Advance(23 * time.Hour)
	creates := len(google.Asked())

	nodes := []*harness.App{app.Another("--recheck-budget=2"), app.Another("--recheck-budget=2")}
	harness.Eventually(t, creates+2, func() int { return len(google.Asked()) })
	for _, node := range nodes {
		require.NoError(t, node.Server.Links.Gate.Recheck(t.Context()))
	}
	require.ElementsMatch(t, []string{old[3].LongURL, fresh.LongURL}, google.Asked()[creates:])

	app.Clock.Advance(oneDay)
	harness.Eventually(t, creates+4, func() int { return len(google.Asked()) })
}

func TestReputationSpendsOneCallATurnOnADestinationThatCannotBeJudged(t *testing.T) {
	t.Parallel()
	app, pat, google := startRechecking(t, "--role=app")
	pat.Shorten(somePage)
	google.Fail(1000, fakes.Status(http.StatusRequestURITooLong))
	app.Clock.Advance(2 * time.Hour)
	for range 3 {
		require.NoError(t, app.Server.Links.Gate.Recheck(t.Context()))
	}
	require.Len(t, google.Asked(), 2, "the create and one recheck")
}

func TestReputationLateAnswerDoesNotPutOffTheNextRecheck(t *testing.T) {
	t.Parallel()
	app, pat, google := startRechecking(t)
	link := pat.Shorten(somePage)
	google.Fail(1, func(w http.ResponseWriter, r *http.Request) {
		google.List(somePage, "MALWARE")
		app.Clock.Advance(8 * oneDay)
		fakes.Garbage("{}")(w, r)
	})
	awaitVisit(t, app, link, http.StatusForbidden)
}
