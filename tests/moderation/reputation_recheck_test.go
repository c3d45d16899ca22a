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

func TestReputationRecheckBlocksAndReleases(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	link := pat.Shorten(support.SomePage)
	google.List(support.SomePage, "SOCIAL_ENGINEERING")
	support.AwaitVisit(t, app, link, http.StatusForbidden)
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

	google.List(support.SomePage, "")
	google.Fail(0, nil)
	support.AwaitVisit(t, app, link, http.StatusFound)
}

func TestReputationAllowlistReleasesWhatASourceBlocked(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	ours, theirs := pat.Shorten("https://shared.example/ours/1"), pat.Shorten("https://shared.example/theirs")
	google.List(ours.LongURL, "MALWARE")
	google.List(theirs.LongURL, "MALWARE")
	support.AwaitVisit(t, app, ours, http.StatusForbidden)
	support.AwaitVisit(t, app, theirs, http.StatusForbidden)
	require.Contains(t, app.MustRun("allow", "add", "shared.example/ours/"), "released: 1")
	support.AwaitVisit(t, app, ours, http.StatusFound)

	app.Clock.Advance(8 * support.OneDay)
	require.NoError(t, app.Server.Gate.Recheck(t.Context()))
	app.Visit(ours.Code).Expect(http.StatusFound)
	app.Visit(theirs.Code).Expect(http.StatusForbidden)
}

func TestReputationBudgetIsSharedAndGoesToNewAndBusyLinks(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t, "--recheck-budget=0")
	old := support.ShortenMany(pat, 5)
	app.Clock.Advance(8 * support.OneDay)
	app.Visit(old[3].Code)
	pat.AwaitClicks(old[3].Code, 1)
	fresh := pat.Shorten(support.SomePage)
	app.Stop()
	app.Clock.Advance(23 * time.Hour)
	creates := len(google.Asked())

	nodes := []*harness.App{app.Another("--recheck-budget=2"), app.Another("--recheck-budget=2")}
	harness.Eventually(t, creates+2, func() int { return len(google.Asked()) })
	for _, node := range nodes {
		require.NoError(t, node.Server.Gate.Recheck(t.Context()))
	}
	require.ElementsMatch(t, []string{old[3].LongURL, fresh.LongURL}, google.Asked()[creates:])

	app.Clock.Advance(support.OneDay)
	harness.Eventually(t, creates+4, func() int { return len(google.Asked()) })
}

func TestReputationSpendsOneCallATurnOnADestinationThatCannotBeJudged(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t, "--role=app")
	pat.Shorten(support.SomePage)
	google.Fail(1000, fakes.Status(http.StatusRequestURITooLong))
	app.Clock.Advance(2 * time.Hour)
	for range 3 {
		require.NoError(t, app.Server.Gate.Recheck(t.Context()))
	}
	require.Len(t, google.Asked(), 2, "the create and one recheck")
}

func TestReputationLateAnswerDoesNotPutOffTheNextRecheck(t *testing.T) {
	t.Parallel()
	app, pat, google := support.StartRechecking(t)
	link := pat.Shorten(support.SomePage)
	google.Fail(1, func(w http.ResponseWriter, r *http.Request) {
		google.List(support.SomePage, "MALWARE")
		app.Clock.Advance(8 * support.OneDay)
		fakes.Garbage("{}")(w, r)
	})
	support.AwaitVisit(t, app, link, http.StatusForbidden)
}
