package operations

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestNodesSeeEachOthersChanges(t *testing.T) {
	t.Parallel()
	first, user := support.StartPremium(t)
	second := first.Another()
	headLocation := func(node *harness.App, code string) func() string {
		return func() string { return node.Do(http.MethodHead, "/"+code, nil).Location }
	}

	second.Visit("guide").Expect(http.StatusNotFound)
	user.Alias("guide", support.SomePage)
	second.Visit("guide").ExpectRedirect(support.SomePage)
	first.Visit("guide").ExpectRedirect(support.SomePage)
	user.AwaitClicks("guide", 2)

	user.Edit("guide", harness.Fields{"long_url": support.NumberedPage(1), "custom_alias": "manual"}).Expect(http.StatusOK)
	second.Visit("manual").ExpectRedirect(support.NumberedPage(1))
	harness.Eventually(t, support.NumberedPage(1), headLocation(second, "guide"))

	first.Visit("guide").ExpectRedirect(support.NumberedPage(1))
	user.On(second.Client).Edit("manual", harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	harness.Eventually(t, support.NumberedPage(2), headLocation(first, "guide"))

	second.Visit("manual").ExpectRedirect(support.NumberedPage(2))
	user.Delete("manual").Expect(http.StatusNoContent)
	support.AwaitVisitStatus(t, second.Client, "manual", http.StatusGone)

	// An acknowledged link works at once, even on a node that has just said it was gone.
	user.Alias("manual", support.NumberedPage(3))
	second.Visit("manual").ExpectRedirect(support.NumberedPage(3))
}

// Two characters give so few codes that nodes which shared a range would soon collide.
func TestNodesAndRestartsNeverRepeatACode(t *testing.T) {
	t.Parallel()
	first, user := support.StartPremium(t, "--code-length=2")
	seen := map[string]bool{}
	spend := func(node *harness.App) {
		caller := user.On(node.Client)
		for range 20 {
			code := caller.Shorten(support.SomePage).Code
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
