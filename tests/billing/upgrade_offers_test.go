package billing

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestOnlyTheOwnerIsOfferedAnUpgrade(t *testing.T) {
	t.Parallel()
	dns := fakes.StartDNS(t)
	app, root, _ := support.StartConsole(t, dns.Flag())
	crew := support.NewTeam(t, app, "")
	support.HoldDomain(t, crew.Owner, dns, support.CustomHost)
	links := support.ShortenMany(crew.Owner, 11)
	support.PatchUser(root, crew.Owner, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
	refusals := func(user *harness.User) []string {
		late := app.Clock.Now().Add(90 * support.OneDay)
		return []string{
			user.Create(harness.Fields{"long_url": support.SomePage}).ExpectProblem(http.StatusForbidden, "quota-exceeded"),
			user.Renew(links[0].Code).ExpectProblem(http.StatusForbidden, "quota-exceeded"),
			user.Create(harness.Fields{"long_url": support.SomePage, "domain": support.CustomHost}).
				ExpectProblem(http.StatusForbidden, "quota-exceeded"),
			user.Create(harness.Fields{"long_url": support.SomePage, "expiration_date": late}).
				ExpectProblem(http.StatusUnprocessableEntity, "invalid"),
			user.Edit(links[0].Code, harness.Fields{"expiration_date": late}).ExpectProblem(http.StatusUnprocessableEntity, "invalid"),
		}
	}
	for _, refusal := range refusals(crew.Editor) {
		require.Contains(t, refusal, "ask the workspace's owner to upgrade")
	}
	for _, refusal := range refusals(crew.Owner) {
		require.Contains(t, refusal, "upgrade")
		require.NotContains(t, refusal, "owner")
	}

	const offer = `main a[href="/app/upgrade"], strong.quota-action`
	owner, editor := app.SignIn(crew.Owner), support.SignInTo(app, crew.Editor)
	require.Equal(t, []string{"Upgrade", "upgrade"}, support.Shown(owner.Open("/app/links").HTML(), offer))
	for _, path := range []string{"/app/links", "/app/domains", "/app/members"} {
		require.Empty(t, support.Shown(editor.Open(path).Expect(http.StatusOK).HTML(), offer), path)
	}
	require.Contains(t, editor.Open("/app/links").HTML().Find("main").Text(), "ask the workspace's owner to upgrade")

	// No tier lifts a limit that an admin has set for the account.
	support.PatchUser(root, crew.Owner, harness.Fields{"quota": 10}).Expect(http.StatusOK)
	require.Empty(t, support.Shown(owner.Open("/app/links").HTML(), offer))
	for _, user := range []*harness.User{crew.Owner, crew.Editor} {
		require.Contains(t, refusals(user)[0], "ask an admin for more")
	}
}

func TestAnOwnerOnTheTopTierIsNotToldToUpgrade(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	limits := harness.Fields{"links": 1, "members": 2, "domains": 1, "webhooks": 1}
	root.Do(http.MethodPatch, "/v1/admin/tiers/premium", limits).Expect(http.StatusOK)
	owner := app.Premium("owner@example.com")
	addEach := func(host string) []*harness.Response {
		return []*harness.Response{
			owner.Create(harness.Fields{"long_url": "https://example.com/" + host}),
			support.AskToInvite(owner, harness.Fields{"role": "viewer"}),
			owner.Do(http.MethodPost, "/v1/domains", harness.Fields{"host": host}),
			support.AskForWebhook(owner, "https://"+host+"/hook", "link.deleted"),
		}
	}
	for _, made := range addEach("one.example.org") {
		made.Expect(http.StatusCreated)
	}
	session := app.SignIn(owner)
	requireAdvice := func(advice string, offers bool) {
		for _, refused := range addEach("two.example.org") {
			require.Contains(t, refused.ExpectProblem(http.StatusForbidden, "quota-exceeded"), advice)
		}
		for _, path := range []string{"/app/links", "/app/members"} {
			require.Equal(t, offers, session.Open(path).HTML().Find(`main a[href="/app/upgrade"]`).Length() > 0, path)
		}
	}
	root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "team", "links": 50_000, "listed": false}).Expect(http.StatusCreated)
	requireAdvice(", or ask an admin for more.", false)

	root.Do(http.MethodPatch, "/v1/admin/tiers/team", harness.Fields{"listed": true}).Expect(http.StatusOK)
	requireAdvice(", or upgrade.", true)
}

func TestACallerWithNoAccountIsNotToldToUpgrade(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--anonymous")
	refused := app.Do(http.MethodPost, "/v1/urls",
		harness.Fields{"long_url": support.SomePage, "expiration_date": app.Clock.Now().Add(90 * support.OneDay)})
	require.Contains(t, refused.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "or sign in")
}
