package billing

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestBillingWithoutStripeTakesRequests(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	session, console := app.SignIn(pat), app.SignIn(root)
	ask := func(note string) *harness.Response {
		return session.Submit("/app/upgrade/request", url.Values{"tier": {"premium"}, "note": {note}})
	}
	waiting := func() string {
		var list struct{ Items []struct{ ID int64 } }
		root.Get("/v1/admin/upgrades").Expect(http.StatusOK).Decode(&list)
		require.Len(t, list.Items, 1)
		return fmt.Sprint("/admin/upgrades/", list.Items[0].ID)
	}
	session.Submit("/app/upgrade/checkout", url.Values{"tier": {"premium"}}).Expect(http.StatusNotFound)
	app.Do(http.MethodPost, "/v1/stripe/events", "{}").Expect(http.StatusNotFound)
	require.NotContains(t, console.Open("/admin/tiers/2").Body, "Stripe")

	long := strings.Repeat("é", 301)
	require.Equal(t, long, ask(long).Expect(http.StatusUnprocessableEntity).HTML().Find("#note[aria-invalid]").AttrOr("value", ""))
	require.Contains(t, session.Follow(ask("")).Body, "You have asked for the premium tier.")
	replaced := waiting()
	ask("<b>For work</b>").Expect(http.StatusSeeOther)
	console.Submit(replaced+"/grant", nil).Expect(http.StatusNotFound)
	require.Equal(t, []string{"<b>For work</b>"}, support.Shown(console.Open("/admin/upgrades").HTML(), "tbody p"))

	console.Submit(waiting()+"/decline", nil).Expect(http.StatusSeeOther)
	require.Equal(t, "free", pat.Me().Tier)
	require.Contains(t, pat.Get("/v1/notices").Body, "was declined")

	ask("Please").Expect(http.StatusSeeOther)
	grant := "/v1" + waiting() + "/grant"
	answers := harness.AtOnce(4, func(int) *harness.Response { return root.Do(http.MethodPost, grant, nil) })
	require.Equal(t, map[int]int{http.StatusNoContent: 1, http.StatusNotFound: 3}, support.CountStatuses(answers))
	require.Equal(t, "premium", pat.Me().Tier)
	require.Contains(t, support.AuditLines(root, "")[0], "free → premium")
	ask("Again").Expect(http.StatusConflict)
}
