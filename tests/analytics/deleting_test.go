package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/audience"
	"terse/app/folding"
	"terse/app/rollup"
	"terse/models"
	"terse/tests/harness"
)

func storedWorkspaceDay(t *testing.T, app *harness.App) (row models.ClickDay, detail rollup.Detail) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Table("workspace_days").Take(&row).Error)
	require.NoError(t, detail.AddEncoded(row.Detail))
	return row, detail
}

func TestAWorkspacesDayHoldsBoundedNamesAndAddsUpAfterDeletes(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	app.Clock.Freeze(time.Now())
	links := shortenMany(user, 4)
	for i, link := range links {
		stored, err := app.Server.Links.Find(t.Context(), user.Actor, link.Code)
		require.NoError(t, err)
		batch := folding.New(app.Server.DB, audience.New(), app.Server.Log).NewBatch()
		for n := range 900 {
			name := fmt.Sprintf("site%d-%d.example", i, n)
			batch.AddSample(stored.ID, app.Clock.Now(), &rollup.Profile{"DE", name, "Mobile", "Safari", "iOS", "https://" + name}, true)
		}
		require.NoError(t, app.Server.DB.Write(t.Context(), batch.Store))
	}
	_, detail := storedWorkspaceDay(t, app)
	for _, dimension := range []rollup.Dimension{rollup.Referrer, rollup.Destination} {
		require.Len(t, detail.Tallies[dimension], 2001)
		require.EqualValues(t, 1600, detail.Tallies[dimension]["Other"])
	}
	require.Equal(t, 1, askReport(t, user, links[3].Code, "").Referrers.byName()["site3-0.example"], "a link keeps its own names")

	for deleted, i := range []int{2, 0, 3, 1} {
		user.Delete(links[i].Code).Expect(http.StatusNoContent)
		report := askReport(t, user, "", "")
		require.Equal(t, 900*(3-deleted), report.Clicks)
		require.NotContains(t, report.Referrers.byName(), "Earlier")
	}
}

func TestLatestClicksFillUpAfterADelete(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	app.Clock.Freeze(time.Now())
	kept, deleted := user.Alias("kept", somePage), user.Alias("deleted", somePage)
	visitTimes(app.Client, kept, 3)
	app.Clock.Advance(time.Millisecond)
	visitTimes(app.Client, deleted, 10)
	user.AwaitClicks(deleted.Code, 10)
	session := app.SignIn(user)
	poll := session.Get("/app/analytics").HTML().Find("#latest").AttrOr("data-poll", "")

	user.Delete(deleted.Code).Expect(http.StatusNoContent)
	require.Equal(t, []string{"/kept", "/kept", "/kept"}, shown(session.Get(poll).Expect(http.StatusOK).HTML(), "#latest strong"))

	visitTimes(app.Client, kept, 10)
	user.AwaitClicks(kept.Code, 13)
	require.NotContains(t, session.Get(poll).Expect(http.StatusOK).Body, "/deleted", "the same count of clicks is not the same clicks")
}

func TestDeletingManyLinksRewritesTheirDayOnce(t *testing.T) {
	t.Parallel()
	for name, deleteAll := range map[string]func(*harness.App, *harness.User, []harness.Link){
		"the API": func(_ *harness.App, user *harness.User, links []harness.Link) {
			var ids []any
			for _, link := range links {
				ids = append(ids, link.ID)
			}
			user.Do(http.MethodPost, "/v1/selection/delete", harness.Fields{"ids": ids}).Expect(http.StatusOK)
		},
		"the dashboard": func(app *harness.App, user *harness.User, links []harness.Link) {
			form := url.Values{"confirmed": {"yes"}}
			for _, link := range links {
				form.Add("id", fmt.Sprint(link.ID))
			}
			app.SignIn(user).Submit("/app/links/delete", form).Expect(http.StatusSeeOther)
		},
		"the purge of expired links": func(app *harness.App, _ *harness.User, _ []harness.Link) { app.Clock.Advance(40 * oneDay) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, user := startPremium(t)
			app.Clock.Freeze(time.Now())
			links := make([]harness.Link, 12)
			for i := range links {
				links[i] = shortenUntil(user, app.Clock.Now().Add(oneDay))
				visitTimes(app.Client, links[i], 1)
			}
			awaitFolded(app.Client, user)
			before, _ := storedWorkspaceDay(t, app)

			deleteAll(app, user, links)
			harness.Eventually(t, 1, func() int { return countRows(t, app, "links") })
			after, detail := storedWorkspaceDay(t, app)
			require.Equal(t, before.Revision+1, after.Revision)
			require.Len(t, detail.Links, 1)
		})
	}
}
