package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestNodesSeeEachOthersChanges(t *testing.T) {
	t.Parallel()
	first, user := startPremium(t)
	second := first.Another()
	headLocation := func(node *harness.App, code string) func() string {
		return func() string { return node.Do(http.MethodHead, "/"+code, nil).Location }
	}

	second.Visit("guide").Expect(http.StatusNotFound)
	user.Alias("guide", somePage)
	second.Visit("guide").ExpectRedirect(somePage)
	first.Visit("guide").ExpectRedirect(somePage)
	user.AwaitClicks("guide", 2)

	user.Edit("guide", harness.Fields{"long_url": numberedPage(1), "custom_alias": "manual"}).Expect(http.StatusOK)
	second.Visit("manual").ExpectRedirect(numberedPage(1))
	harness.Eventually(t, numberedPage(1), headLocation(second, "guide"))

	first.Visit("guide").ExpectRedirect(numberedPage(1))
	user.On(second.Client).Edit("manual", harness.Fields{"long_url": numberedPage(2)}).Expect(http.StatusOK)
	harness.Eventually(t, numberedPage(2), headLocation(first, "guide"))

	second.Visit("manual").ExpectRedirect(numberedPage(2))
	user.Delete("manual").Expect(http.StatusNoContent)
	awaitVisitStatus(t, second.Client, "manual", http.StatusGone)

	// An acknowledged link works at once, even on a node that has just said it was gone.
	user.Alias("manual", numberedPage(3))
	second.Visit("manual").ExpectRedirect(numberedPage(3))
}

// Two characters give so few codes that nodes which shared a range would soon collide.
func TestNodesAndRestartsNeverRepeatACode(t *testing.T) {
	t.Parallel()
	first, user := startPremium(t, "--code-length=2")
	seen := map[string]bool{}
	spend := func(node *harness.App) {
		caller := user.On(node.Client)
		for range 20 {
			code := caller.Shorten(somePage).Code
			require.False(t, seen[code], code)
			seen[code] = true
			caller.Delete(code).Expect(http.StatusNoContent)
		}
	}
	for range 3 {
		other := first.Another()
		spend(other)
		spend(first)
		other.Stop()
	}
}
