package admin

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAStaleUserPageKeepsTheTierThatWasSetSince(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	root := app.Admin("root@example.com")
	root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": "trial"}).Expect(http.StatusCreated)
	console, link := app.SignIn(root), pat.Shorten(support.SomePage)
	stale := console.Open(support.ConsolePath(pat)).HTML()
	support.LandOn(console, support.SendForm(t, console, stale, "#plan", url.Values{"tier": {"premium"}}))

	page := support.LandOn(console, support.SendForm(t, console, stale, "#plan", url.Values{"own_quota": {"50"}}))
	require.Equal(t, []string{"premium", "50"}, []string{support.InputValue(page, "#tier [selected]"), support.InputValue(page, "#own_quota")})
	support.ConflictIn(t, support.SendForm(t, console, stale, "#plan", url.Values{"tier": {"trial"}, "own_quota": {"7"}}),
		"premium", "trial", "50", "7")
	require.Nil(t, pat.Link(link.Code).ExpiresAt)
}

func TestAStaleTierFormSavesOnlyItsChangesEvenAfterTheQuestion(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	root := app.Admin("root@example.com")
	console := app.SignIn(root)
	stale := console.Open("/admin/tiers/1").HTML()
	root.Do(http.MethodPatch, "/v1/admin/tiers/free", harness.Fields{"days": 90, "listed": false}).Expect(http.StatusOK)
	support.ConflictIn(t, support.SendForm(t, console, stale, "#tier", url.Values{"days": {"7"}}), "90", "7")

	question := support.SendForm(t, console, stale, "#tier", url.Values{"links": {"25"}}).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Live links: 10 → 25"}, support.Shown(question, "#question li"))
	root.Do(http.MethodPatch, "/v1/admin/tiers/free", harness.Fields{"links": 15}).Expect(http.StatusOK)
	page := support.ConflictIn(t, support.SendForm(t, console, question, "#question", nil), "15", "25")

	support.LandOn(console, support.SendForm(t, console, support.SendForm(t, console, page, "#tier", nil).HTML(), "#question", nil))
	tier, err := app.Server.Plans.Tier(t.Context(), "free")
	require.NoError(t, err)
	require.Equal(t, []any{25, 90, false}, []any{tier.MaxLinks, tier.LifetimeDays, tier.Listed})
}

func TestTheAnonymousTiersFormTakesItsOwnValues(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--anonymous")
	console := app.SignIn(app.Admin("root@example.com"))
	tier, err := app.Server.Plans.Tier(t.Context(), models.AnonymousTier)
	require.NoError(t, err)
	path := fmt.Sprint("/admin/tiers/", tier.ID)
	question := support.SendForm(t, console, console.Open(path).HTML(), "#tier", url.Values{"links": {"3"}}).Expect(http.StatusOK).HTML()
	support.LandOn(console, support.SendForm(t, console, question, "#question", nil))
	require.Equal(t, "3", support.InputValue(console.Open(path).HTML(), "#links"))
}

func TestStaleSettingsFormsSaveOnlyTheirChangesAndShowConflicts(t *testing.T) {
	t.Parallel()
	type input struct{ name, theirs, mine string }
	for form, row := range map[string]struct {
		// The page is at path, or where posting create to it leads.
		path       string
		create     url.Values
		both, mine input
	}{
		"#zone":   {path: support.SettingsPage, both: input{"time_zone", "Europe/Paris", "Asia/Tokyo"}},
		"#rename": {path: "/app/members", both: input{"name", "Theirs", "Mine"}},
		"#webhook": {
			path: "/app/webhooks", create: url.Values{"url": {support.SomePage}, "events": {"link.created"}},
			both: input{"url", support.NumberedPage(1), support.NumberedPage(2)}, mine: input{name: "events", mine: "link.deleted"},
		},
		"#destinations": {
			path: "/app/domains", create: url.Values{"host": {"go.example.org"}},
			both: input{"root_url", support.NumberedPage(1), support.NumberedPage(2)},
			mine: input{name: "not_found_url", mine: support.NumberedPage(3)},
		},
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			app, pat := support.StartPremium(t)
			session, path := app.SignIn(pat), row.path
			if row.create != nil {
				path = session.Submit(path, row.create).Expect(http.StatusSeeOther).Location
			}
			stale, contested := session.Open(path).HTML(), form+" #"+row.both.name
			support.LandOn(session, support.SendForm(t, session, stale, form, url.Values{row.both.name: {row.both.theirs}}))

			other := url.Values{}
			if row.mine.name != "" {
				other.Set(row.mine.name, row.mine.mine)
			}
			page := support.LandOn(session, support.SendForm(t, session, stale, form, other))
			_, saved := support.FormOn(t, page, form, nil)
			require.Equal(t, []string{row.both.theirs, row.mine.mine}, []string{saved.Get(row.both.name), saved.Get(row.mine.name)})

			page = support.ConflictIn(t, support.SendForm(t, session, stale, form, url.Values{row.both.name: {row.both.mine}}),
				row.both.theirs, row.both.mine)
			require.Equal(t, row.both.mine, support.InputValue(support.LandOn(session, support.SendForm(t, session, page, form, nil)), contested))
		})
	}
}
