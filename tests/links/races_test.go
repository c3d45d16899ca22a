package tests

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// onTwoNodes spreads a user's calls over two nodes, so that no lock in memory can settle a race.
func onTwoNodes(app *harness.App, user *harness.User) func(i int) *harness.User {
	nodes := []*harness.User{user, user.On(app.Another().Client)}
	return func(i int) *harness.User { return nodes[i%2] }
}

func TestConcurrentCreatesStopExactlyAtTheQuota(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	caller := onTwoNodes(app, user)

	// In the second round the first ten links have just expired.
	for range 2 {
		responses := harness.AtOnce(50, func(i int) *harness.Response { return caller(i).Create(harness.Fields{"long_url": numberedPage(i)}) })

		require.Equal(t, map[int]int{http.StatusCreated: 10, http.StatusForbidden: 40}, countStatuses(responses))
		require.Len(t, user.List("status=active").Items, 10)
		require.Equal(t, 10, user.Me().URLCount)
		require.Equal(t, 10, storedURLCount(t, app, user))
		app.Clock.Advance(30 * oneDay)
	}
}

func TestConcurrentCreatesGetDistinctCodes(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	caller := onTwoNodes(app, user)

	links := harness.AtOnce(200, func(i int) harness.Link { return caller(i).Shorten(numberedPage(i)) })

	for i, link := range links {
		caller(i + 1).Visit(link.Code).ExpectRedirect(numberedPage(i))
	}
	require.Equal(t, 200, user.Me().URLCount)
}

func TestConcurrentClaimsToOneAliasHaveOneWinner(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	rival := app.Premium("rival@example.com")
	callers := []func(int) *harness.User{onTwoNodes(app, user), onTwoNodes(app, rival)}

	for _, spellings := range [][]string{{"launch"}, {"party", "Party", "PARTY"}} {
		responses := harness.AtOnce(20, func(i int) *harness.Response {
			return askForAlias(callers[i/10](i), spellings[i%len(spellings)])
		})

		require.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusConflict: 19}, countStatuses(responses))
		require.Len(t, append(user.List("q="+spellings[0]).Items, rival.List("q="+spellings[0]).Items...), 1)
	}
	require.Equal(t, 2, user.Me().URLCount+rival.Me().URLCount)

	links := shortenMany(user, 10)
	responses := harness.AtOnce(len(links), func(i int) *harness.Response {
		return callers[0](i).Edit(links[i].Code, harness.Fields{"custom_alias": []string{"prize", "PRIZE"}[i/5]})
	})
	require.Equal(t, map[int]int{http.StatusOK: 1, http.StatusConflict: 9}, countStatuses(responses))
}

func TestConcurrentRepeatsMakeOneLink(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	caller := onTwoNodes(app, user)

	responses := harness.AtOnce(20, func(i int) *harness.Response { return caller(i).Create(harness.Fields{"long_url": somePage}) })

	require.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusOK: 19}, countStatuses(responses))
	for _, response := range responses {
		require.Equal(t, responses[0].Link().Code, response.Link().Code)
	}
	require.Equal(t, 1, user.Me().URLCount)
}

func TestConcurrentChangesKeepTheCountExact(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	caller := onTwoNodes(app, user)
	var expired []harness.Link
	for range 8 {
		expired = append(expired, shortenUntil(user, app.Clock.Now().Add(time.Hour)))
	}
	app.Clock.Advance(time.Hour)
	live := shortenMany(user, 5)

	responses := harness.AtOnce(60, func(i int) *harness.Response {
		switch turn := i / 4; i % 4 {
		case 0:
			return caller(turn).Renew(expired[turn%len(expired)].Code)
		case 1:
			return caller(turn).Delete(live[turn%len(live)].Code)
		case 2:
			return caller(turn).Delete(expired[turn%3].Code)
		default:
			return caller(turn).Create(harness.Fields{"long_url": numberedPage(100 + i)})
		}
	})

	for _, response := range responses {
		require.Less(t, response.Status, http.StatusInternalServerError, response.Body)
	}
	require.Equal(t, len(live)+3, countStatuses(responses)[http.StatusNoContent], "each link is deleted once")
	active := len(user.List("status=active").Items)
	require.LessOrEqual(t, active, 10)
	require.Equal(t, active, user.Me().URLCount)
	app.MustRun("doctor")
}

func TestConcurrentVisitsCannotPutBackAnOldDestination(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	user.Alias("guide", somePage)

	var edited atomic.Bool
	harness.AtOnce(5, func(role int) bool {
		if role > 0 {
			for !edited.Load() {
				app.Visit("guide").Expect(http.StatusFound)
			}
			return true
		}
		defer edited.Store(true)
		for i := range 50 {
			user.Edit("guide", harness.Fields{"long_url": numberedPage(i)}).Expect(http.StatusOK)
			for range 3 {
				app.Visit("guide").ExpectRedirect(numberedPage(i))
			}
		}
		return true
	})
}

func TestConcurrentVisitsAreAllCountedAcrossARestart(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	code := user.Shorten(somePage).Code

	harness.AtOnce(100, func(int) bool {
		for range 100 {
			app.Visit(code).ExpectRedirect(somePage)
		}
		return true
	})
	app.Stop()

	restarted := app.Another()
	user = user.On(restarted.Client)
	awaitFolded(restarted.Client, user)
	require.Equal(t, 10_000, user.Link(code).Clicks)
}
