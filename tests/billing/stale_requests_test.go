package billing

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnUpgradeRequestThatIsNoLongerAStepUpCannotBeGranted(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	console := app.SignIn(root)
	setLinks := func(tier string, links int) {
		root.Do(http.MethodPatch, "/v1/admin/tiers/"+tier, harness.Fields{"links": links}).Expect(http.StatusOK)
	}
	moveTo := func(tier string) { support.PatchUser(root, pat, harness.Fields{"tier": tier}).Expect(http.StatusOK) }
	waiting := func() (list struct{ Items []struct{ ID int64 } }) {
		root.Get("/v1/admin/upgrades").Expect(http.StatusOK).Decode(&list)
		return list
	}
	ask := func() (grant string) {
		app.SignIn(pat).Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusSeeOther)
		return fmt.Sprintf("/admin/upgrades/%d/grant", waiting().Items[0].ID)
	}
	root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "team", "links": 50_000}).Expect(http.StatusCreated)

	grant := ask()
	moveTo("team")
	require.Contains(t, console.Submit(grant, nil).Expect(http.StatusNotFound).Body, "overtaken by a change of tier")
	require.Equal(t, "team", pat.Me().Tier)
	setLinks("team", 100)
	require.Empty(t, waiting().Items, "a request that was met does not come back")

	grant = ask()
	setLinks("premium", 50)
	require.Empty(t, waiting().Items)
	root.Do(http.MethodPost, "/v1"+grant, nil).Expect(http.StatusNotFound)
	require.Equal(t, "team", pat.Me().Tier)
}

func TestTheConsoleCountsWaitingUpgradeRequests(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	console := app.SignIn(root)
	badge := func(path string) []string {
		return support.Shown(console.Open(path).HTML(), `.tabs [href="/admin/upgrades"] .count`)
	}
	require.Empty(t, badge("/admin"))
	for _, user := range []*harness.User{pat, app.User("sam@example.com")} {
		app.SignIn(user).Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusSeeOther)
	}
	for _, path := range []string{"/admin", "/admin/users", "/admin/tiers", "/admin/links", "/admin/audit", support.ConsolePath(pat)} {
		require.Equal(t, []string{"2 waiting"}, badge(path), path)
	}
	support.PatchUser(root, pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	require.Equal(t, []string{"1 waiting"}, badge("/admin/upgrades"))
}
