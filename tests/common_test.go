package tests

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"terse/tests/harness"
)

const (
	oneDay   = 24 * time.Hour
	somePage = "https://example.com/page"
)

// startPremium is the usual start of a test that is not about limits.
func startPremium(t *testing.T, flags ...string) (*harness.App, *harness.User) {
	t.Helper()
	app := harness.Start(t, append([]string{"--no-rate-limits"}, flags...)...)
	return app, app.Premium("pat@example.com")
}

// startFree stops the clock on a whole second, so that lifetimes can be compared exactly.
func startFree(t *testing.T) (*harness.App, *harness.User) {
	t.Helper()
	app := harness.Start(t, "--no-rate-limits")
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	return app, app.User("pat@example.com")
}

func numberedPage(n int) string { return fmt.Sprintf("https://example.com/%d", n) }

func shortenMany(user *harness.User, n int) []harness.Link {
	links := make([]harness.Link, n)
	for i := range links {
		links[i] = user.Shorten(numberedPage(i))
	}
	return links
}

func shortenUntil(user *harness.User, expiry time.Time) harness.Link {
	return user.Create(harness.Fields{"long_url": somePage, "expiration_date": expiry}).Expect(http.StatusCreated).Link()
}

func codesOf(links []harness.Link) []string {
	codes := make([]string, len(links))
	for i, link := range links {
		codes[i] = link.Code
	}
	return codes
}

func countStatuses(responses []*harness.Response) map[int]int {
	counts := map[int]int{}
	for _, response := range responses {
		counts[response.Status]++
	}
	return counts
}

// awaitFolded waits for a click of its own on a node. The journal is folded in order, so every earlier
// click has then been counted too, and a test can say that one was not.
func awaitFolded(node *harness.Client, user *harness.User) {
	marker := user.Create(harness.Fields{"long_url": somePage, "title": "Marker"}).Expect(http.StatusCreated).Link()
	node.Visit(marker.Code).ExpectRedirect(somePage)
	user.AwaitClicks(marker.Code, 1)
}
