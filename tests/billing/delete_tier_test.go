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

func addTier(admin *harness.User, name string) {
	admin.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": name, "links": 500, "listed": true}).Expect(http.StatusCreated)
}

func deleteTier(admin *harness.User, name string) *harness.Response {
	return admin.Do(http.MethodDelete, "/v1/admin/tiers/"+url.PathEscape(name), nil)
}

func whyKept(admin *harness.User, name string) string {
	return deleteTier(admin, name).ExpectProblem(http.StatusConflict, "conflict")
}

func TestDeletingATierWorksEverywhere(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	for _, name := range []string{"console", "über api", "command"} {
		addTier(root, name)
	}
	deleteTier(root, "Über API").Expect(http.StatusNoContent)
	deleteTier(root, "über api").Expect(http.StatusNotFound)
	require.Contains(t, support.AuditLines(root, "")[0], "root@example.com|delete tier|über api|Live links: 500;")
	require.Contains(t, app.MustRun("tier", "delete", "command"), "Deleted command")
	require.Contains(t, support.AuditLines(root, "")[0], "command line|delete tier|command|")

	console := app.SignIn(root)
	question := support.SendForm(t, console, console.Open("/admin/tiers/3").HTML(), "#delete-tier", nil).Expect(http.StatusOK).HTML()
	support.MoveToTier(t, app, pat, "console")
	refused := support.LandOn(console, support.SendForm(t, console, question, "#question", nil))
	require.Equal(t, []string{"The console tier cannot be deleted, because 1 user is on it."}, support.Shown(refused, "#in-use"))
	require.Zero(t, refused.Find("#delete-tier").Length())

	support.MoveToTier(t, app, pat, "free")
	left := support.LandOn(console, support.SendForm(t, console, question, "#question", nil))
	require.Equal(t, []string{"Free", "Premium"}, support.Shown(left, ".tiers h2"))
}

func TestDeletingATierIsRefusedForBuiltInTiersAndWaitingRequests(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, "--anonymous")
	require.Contains(t, whyKept(root, "free"), "built in")
	require.Contains(t, whyKept(root, "anonymous"), "no account")

	addTier(root, "plus")
	support.MoveToTier(t, app, pat, "plus")
	app.Premium("sam@example.com")
	app.SignIn(pat).Submit("/app/upgrade/request", url.Values{"tier": {"premium"}}).Expect(http.StatusSeeOther)
	require.Contains(t, whyKept(root, "premium"), "1 user is on it and 1 upgrade request asks for it")

	app.MustRun("user", "set", "sam@example.com", "--tier", "free")
	app.MustRun("tier", "set", "plus", "--links", "20000")
	deleteTier(root, "premium").Expect(http.StatusNoContent) // The request is for no step up now, and no admin sees it.
}

func TestDeletingATierIsRefusedWhileBillingNeedsIt(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	addTier(s.Root, "plus")
	support.MoveToTier(t, s.App, s.Pat, "plus")
	s.CheckOut("team").Expect(http.StatusSeeOther)
	require.Contains(t, whyKept(s.Root, "team"), "1 checkout for it began")
	s.Clock.Advance(support.OneDay)
	deleteTier(s.Root, "team").Expect(http.StatusNoContent)

	s.Subscribe()
	require.Contains(t, whyKept(s.Root, "plus"), "because 1 user returns to it when their subscription ends.")
	require.Equal(t, "plus", s.TierAt("paused"))
	require.Contains(t, whyKept(s.Root, "premium"), "because 1 subscription is for it.")
	s.TierAt("canceled")
	s.Clock.Advance(support.OneDay)
	deleteTier(s.Root, "premium").Expect(http.StatusNoContent)
}

func TestDeletingATierRacesWithAGrantOrARequest(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	session := app.SignIn(pat)
	for round := range 30 {
		name := fmt.Sprint("tier", round)
		addTier(root, name)
		answers := harness.AtOnce(2, func(i int) *harness.Response {
			switch {
			case i == 0:
				return deleteTier(root, name)
			case round%2 == 0:
				return support.PatchUser(root, pat, harness.Fields{"tier": name})
			}
			return session.Submit("/app/upgrade/request", url.Values{"tier": {name}})
		})
		if used := answers[1].Status; used < http.StatusBadRequest {
			answers[0].Expect(http.StatusConflict)
		} else {
			require.Less(t, used, http.StatusInternalServerError)
			answers[0].Expect(http.StatusNoContent)
		}
		support.MoveToTier(t, app, pat, "free")
	}
}
