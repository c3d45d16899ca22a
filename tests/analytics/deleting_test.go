package analytics

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/visitor"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func storedWorkspaceDay(t *testing.T, app *harness.App) (row models.ClickDay, detail clicks.Detail) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Table("workspace_days").Take(&row).Error)
	require.NoError(t, detail.AddEncoded(row.Detail))
	return row, detail
}

func TestAWorkspacesDayHoldsBoundedNamesAndAddsUpAfterDeletes(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Now())
	links := support.ShortenMany(user, 4)
	for i, link := range links {
		stored, err := app.Server.Links.Find(t.Context(), user.Actor, link.Code)
		require.NoError(t, err)
		batch := folding.New(app.Server.DB, visitor.New(), app.Server.Log).NewBatch()
		for n := range 900 {
			name := fmt.Sprintf("site%d-%d.example", i, n)
			batch.AddSample(stored.ID, app.Clock.Now(), &clicks.Profile{"DE", name, "Mobile", "Safari", "iOS", "https://" + name}, true)
		}
		require.NoError(t, app.Server.DB.Write(t.Context(), batch.Store))
	}
	_, detail := storedWorkspaceDay(t, app)
	for _, dimension := range []clicks.Dimension{clicks.Referrer, clicks.Destination} {
		require.Len(t, detail.Breakdowns[dimension], 2001)
		require.EqualValues(t, 1600, detail.Breakdowns[dimension]["Other"])
	}
	require.Equal(t, 1, support.AskReport(t, user, links[3].Code, "").Referrers.ByName()["site3-0.example"], "a link keeps its own names")

	for deleted, i := range []int{2, 0, 3, 1} {
		user.Delete(links[i].Code).Expect(http.StatusNoContent)
		report := support.AskReport(t, user, "", "")
		require.Equal(t, 900*(3-deleted), report.Clicks)
		require.NotContains(t, report.Referrers.ByName(), "Earlier")
	}
}

func TestLatestClicksFillUpAfterADelete(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Now())
	kept, deleted := user.Alias("kept", support.SomePage), user.Alias("deleted", support.SomePage)
	support.VisitTimes(app.Client, kept, 3)
	app.Clock.Advance(time.Millisecond)
	support.VisitTimes(app.Client, deleted, 10)
	user.AwaitClicks(deleted.Code, 10)
	session := app.SignIn(user)
	poll := session.Get("/app/analytics").HTML().Find("#latest").AttrOr("data-poll", "")

	user.Delete(deleted.Code).Expect(http.StatusNoContent)
	require.Equal(t, []string{"/kept", "/kept", "/kept"}, support.Shown(session.Get(poll).Expect(http.StatusOK).HTML(), "#latest strong"))

	support.VisitTimes(app.Client, kept, 10)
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
		"the purge of expired links": func(app *harness.App, _ *harness.User, _ []harness.Link) { app.Clock.Advance(40 * support.OneDay) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, user := support.StartPremium(t)
			app.Clock.Freeze(time.Now())
			links := make([]harness.Link, 12)
			for i := range links {
				links[i] = support.ShortenUntil(user, app.Clock.Now().Add(support.OneDay))
				support.VisitTimes(app.Client, links[i], 1)
			}
			support.AwaitFolded(app.Client, user)
			before, _ := storedWorkspaceDay(t, app)

			deleteAll(app, user, links)
			harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "links") })
			after, detail := storedWorkspaceDay(t, app)
			require.Equal(t, before.Revision+1, after.Revision)
			require.Len(t, detail.Links, 1)
		})
	}
}
