package teams

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func shareStatsOf(user *harness.User, link harness.Link) string {
	return support.ShareURL(user.Do(http.MethodPost, harness.LinkPath(link.Code)+"/share", nil).Expect(http.StatusCreated))
}

func TestSharedStatisticsEndWithTheirMakersMembership(t *testing.T) {
	t.Parallel()
	for name, depart := range map[string]func(*testing.T, *harness.App, support.Team){
		"removed": func(_ *testing.T, _ *harness.App, team support.Team) {
			team.Owner.Do(http.MethodDelete, support.MemberPath(team.Editor), nil).Expect(http.StatusNoContent)
		},
		"left": func(_ *testing.T, app *harness.App, team support.Team) {
			leave := fmt.Sprintf("/app/workspaces/%d/leave", team.ID)
			app.SignIn(team.Editor).Submit(leave, url.Values{"confirmed": {"yes"}}).Expect(http.StatusSeeOther)
		},
		"account deleted": func(t *testing.T, app *harness.App, team support.Team) {
			_, err := app.Server.UserData.Delete(t.Context(), team.Editor.Actor)
			require.NoError(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, team := support.StartTeam(t)
			links := support.ShortenMany(team.Owner, 4)
			theirs, owners := shareStatsOf(team.Editor, links[0]), shareStatsOf(team.Owner, links[1])
			unknown, beforeTheirTime := shareStatsOf(team.Owner, links[2]), shareStatsOf(team.Owner, links[3])
			require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
				const forgetMaker = "UPDATE link_shares SET created_by = NULL, created_at = ? WHERE link_id = (SELECT id FROM links WHERE code = ?)"
				require.NoError(t, tx.Exec(forgetMaker, app.Server.DB.Now(), links[2].Code).Error)
				return tx.Exec(forgetMaker, app.Server.DB.Now().Add(-time.Hour), links[3].Code).Error
			}))
			app.Get(theirs).Expect(http.StatusOK)

			depart(t, app, team)
			for address, status := range map[string]int{theirs: 404, unknown: 404, owners: 200, beforeTheirTime: 200} {
				app.Get(address).Expect(status)
			}
			require.Contains(t, team.Owner.Get("/v1/notices").Body, "2 shared pages of statistics ended")
			require.NotEqual(t, theirs, shareStatsOf(team.Owner, links[0]))
		})
	}
}

func TestSharedStatisticsPauseWhileTheirMakerIsSuspendedAndOutliveADemotion(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	links := support.ShortenMany(team.Owner, 2)
	first, second := shareStatsOf(team.Editor, links[0]), shareStatsOf(team.Editor, links[1])
	team.Owner.Do(http.MethodPatch, support.MemberPath(team.Editor), harness.Fields{"role": "viewer"}).Expect(http.StatusOK)
	app.Get(first).Expect(http.StatusOK)

	db, accounts, maker := app.Server.DB, app.Server.Accounts, team.Editor.Actor.UserID
	ctx, err := app.Admin("root@example.com").Actor.AsAdmin(t.Context())
	require.NoError(t, err)
	require.NoError(t, db.Write(ctx, func(tx *models.Tx) error { return accounts.Suspend(tx, maker, "Spam") }))
	app.Get(first).Expect(http.StatusNotFound)
	team.Owner.Get(harness.LinkPath(links[0].Code) + "/share").Expect(http.StatusNotFound)
	app.Get(shareStatsOf(team.Owner, links[1])).Expect(http.StatusOK)

	require.NoError(t, db.Write(ctx, func(tx *models.Tx) error { return accounts.Restore(tx, maker) }))
	app.Get(first).Expect(http.StatusOK)
	app.Get(second).Expect(http.StatusNotFound)
}
