package links

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// onTwoNodes spreads a user's calls over two nodes, so that no lock in memory can settle a race.
func onTwoNodes(app *harness.App, user *harness.User) func(i int) *harness.User {
	nodes := []*harness.User{user, user.On(app.Another().Client)}
	return func(i int) *harness.User { return nodes[i%2] }
}

func TestConcurrentCreatesStopExactlyAtTheQuota(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	caller := onTwoNodes(app, user)

	// In the second round the first ten links have just expired.
	for range 2 {
		responses := harness.AtOnce(50, func(i int) *harness.Response {
			return caller(i).Create(harness.Fields{"long_url": support.NumberedPage(i)})
		})

		require.Equal(t, map[int]int{http.StatusCreated: 10, http.StatusForbidden: 40}, support.CountStatuses(responses))
		require.Len(t, user.List("status=active").Items, 10)
		require.Equal(t, 10, user.Me().URLCount)
		require.Equal(t, 10, support.StoredURLCount(t, app, user))
		app.Clock.Advance(30 * support.OneDay)
	}
}

func TestConcurrentCreatesGetDistinctCodes(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	caller := onTwoNodes(app, user)

	links := harness.AtOnce(200, func(i int) harness.Link { return caller(i).Shorten(support.NumberedPage(i)) })

	for i, link := range links {
		caller(i + 1).Visit(link.Code).ExpectRedirect(support.NumberedPage(i))
	}
	require.Equal(t, 200, user.Me().URLCount)
}

func TestConcurrentClaimsToOneAliasHaveOneWinner(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	rival := app.Premium("rival@example.com")
	callers := []func(int) *harness.User{onTwoNodes(app, user), onTwoNodes(app, rival)}

	for _, spellings := range [][]string{{"launch"}, {"party", "Party", "PARTY"}} {
		responses := harness.AtOnce(20, func(i int) *harness.Response {
			return support.AskForAlias(callers[i/10](i), spellings[i%len(spellings)])
		})

		require.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusConflict: 19}, support.CountStatuses(responses))
		require.Len(t, append(user.List("q="+spellings[0]).Items, rival.List("q="+spellings[0]).Items...), 1)
	}
	require.Equal(t, 2, user.Me().URLCount+rival.Me().URLCount)

	links := support.ShortenMany(user, 10)
	responses := harness.AtOnce(len(links), func(i int) *harness.Response {
		return callers[0](i).Edit(links[i].Code, harness.Fields{"custom_alias": []string{"prize", "PRIZE"}[i/5]})
	})
	require.Equal(t, map[int]int{http.StatusOK: 1, http.StatusConflict: 9}, support.CountStatuses(responses))
}

func TestConcurrentRepeatsMakeOneLink(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	caller := onTwoNodes(app, user)

	responses := harness.AtOnce(20, func(i int) *harness.Response { return caller(i).Create(harness.Fields{"long_url": support.SomePage}) })

	require.Equal(t, map[int]int{http.StatusCreated: 1, http.StatusOK: 19}, support.CountStatuses(responses))
	for _, response := range responses {
		require.Equal(t, responses[0].Link().Code, response.Link().Code)
	}
	require.Equal(t, 1, user.Me().URLCount)
}

func TestConcurrentChangesKeepTheCountExact(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	caller := onTwoNodes(app, user)
	var expired []harness.Link
	for range 8 {
		expired = append(expired, support.ShortenUntil(user, app.Clock.Now().Add(time.Hour)))
	}
	app.Clock.Advance(time.Hour)
	live := support.ShortenMany(user, 5)

	responses := harness.AtOnce(60, func(i int) *harness.Response {
		switch turn := i / 4; i % 4 {
		case 0:
			return caller(turn).Renew(expired[turn%len(expired)].Code)
		case 1:
			return caller(turn).Delete(live[turn%len(live)].Code)
		case 2:
			return caller(turn).Delete(expired[turn%3].Code)
		default:
			return caller(turn).Create(harness.Fields{"long_url": support.NumberedPage(100 + i)})
		}
	})

	for _, response := range responses {
		require.Less(t, response.Status, http.StatusInternalServerError, response.Body)
	}
	require.Equal(t, len(live)+3, support.CountStatuses(responses)[http.StatusNoContent], "each link is deleted once")
	active := len(user.List("status=active").Items)
	require.LessOrEqual(t, active, 10)
	require.Equal(t, active, user.Me().URLCount)
	app.MustRun("doctor")
}

// A flood runs alone: it would keep the other tests' transactions waiting for a thread.
func TestConcurrentVisitsCannotPutBackAnOldDestination(t *testing.T) {
	app, user := support.StartPremium(t)
	user.Alias("guide", support.SomePage)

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
			user.Edit("guide", harness.Fields{"long_url": support.NumberedPage(i)}).Expect(http.StatusOK)
			for range 3 {
				app.Visit("guide").ExpectRedirect(support.NumberedPage(i))
			}
		}
		return true
	})
}

// A flood runs alone: it would keep the other tests' transactions waiting for a thread.
func TestConcurrentVisitsAreAllCountedAcrossARestart(t *testing.T) {
	app, user := support.StartPremium(t)
	code := user.Shorten(support.SomePage).Code

	harness.AtOnce(100, func(int) bool {
		for range 100 {
			app.Visit(code).ExpectRedirect(support.SomePage)
		}
		return true
	})
	app.Stop()

	restarted := app.Another()
	user = user.On(restarted.Client)
	support.AwaitFolded(restarted.Client, user)
	require.Equal(t, 10_000, user.Link(code).Clicks)
}
