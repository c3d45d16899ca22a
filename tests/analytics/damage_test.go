package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/programs"
)

var packedPlaces = []string{
	"link_days.detail", "link_days.series", "workspace_days.detail", "workspace_days.series", "link_quarters.profiles",
}

// damagedSite has a link with 3 clicks and another with 2, all in one quarter of an hour.
type damagedSite struct {
	*harness.App
	user          *harness.User
	hurt, healthy harness.Link
	t             *testing.T
}

func startDamagedSite(t *testing.T, flags ...string) damagedSite {
	t.Helper()
	app, user := startPremium(t, flags...)
	app.Clock.Freeze(time.Now())
	s := damagedSite{App: app, user: user, hurt: user.Shorten(numberedPage(1)), healthy: user.Shorten(numberedPage(2)), t: t}
	visitTimes(app.Client, s.hurt, 3)
	visitTimes(app.Client, s.healthy, 2)
	user.AwaitClicks(s.healthy.Code, 2)
	return s
}

// damage overwrites a column of the hurt link's rows, or of its workspace's.
func (s damagedSite) damage(place string) {
	s.t.Helper()
	table, column, _ := strings.Cut(place, ".")
	rows := map[string]string{
		"link_days": fmt.Sprint("id = ", s.hurt.ID), "link_quarters": fmt.Sprint("link_id = ", s.hurt.ID),
		"workspace_days": fmt.Sprint("id = ", s.user.Actor.WorkspaceID),
	}[table]
	require.NoError(s.t, s.Server.DB.Write(s.t.Context(), func(tx *models.Tx) error {
		damaged := tx.Exec("UPDATE "+table+" SET "+column+" = ? WHERE "+rows, []byte{0xff})
		require.Positive(s.t, damaged.RowsAffected)
		return damaged.Error
	}))
}

// failedChecks is what doctor would complain of.
func (s damagedSite) failedChecks() (failures string) {
	for _, check := range s.Server.Checks() {
		if err := check.Run(s.t.Context()); err != nil {
			failures += check.Name + ": " + err.Error() + "\n"
		}
	}
	return failures
}

func (s damagedSite) requireSetAside(place string) {
	s.t.Helper()
	harness.Eventually(s.t, true, func() bool { return strings.Contains(s.Log.String(), `set aside" value="`+place) })
	require.Regexp(s.t, `^no damaged value has been set aside: damaged: `+place+` of [^,.]*\. The bytes.*\n$`, s.failedChecks())
}

func forEachPackedPlace(t *testing.T, test func(t *testing.T, s damagedSite, place string)) {
	t.Parallel()
	for _, place := range packedPlaces {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			s := startDamagedSite(t)
			s.damage(place)
			test(t, s, place)
		})
	}
}

func TestAFoldSetsDamageAsideAndCountsOnForEveryone(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s damagedSite, place string) {
		require.Contains(t, s.failedChecks(), "each stored figure can be read: damaged: "+place)
		visitTimes(s.Client, s.hurt, 1)
		awaitFolded(s.Client, s.Premium("sam@example.com"))
		s.requireSetAside(place)
		require.Equal(t, 4, s.user.Link(s.hurt.Code).Clicks)
		require.Equal(t, map[string]int{"Chrome": 4}, askReport(t, s.user, s.hurt.Code, "").Browsers.byName())
		require.Equal(t, map[string]int{s.hurt.Code: 4, s.healthy.Code: 2}, askReport(t, s.user, "", "").Links.byName())
	})
}

func TestAReportSetsDamageAsideAndAnswers(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s damagedSite, place string) {
		require.Equal(t, map[string]int{"Chrome": 3}, askReport(t, s.user, s.hurt.Code, "").Browsers.byName())
		require.Equal(t, map[string]int{"Chrome": 5}, askReport(t, s.user, "", "").Browsers.byName())
		require.Equal(t, 2, askReport(t, s.user, "", "browser=Chrome").Links.byName()[s.healthy.Code])
		s.requireSetAside(place)
	})
}

func TestPagesAndTheAccountDownloadOutliveDamage(t *testing.T) {
	forEachPackedPlace(t, func(_ *testing.T, s damagedSite, place string) {
		session := s.SignIn(s.user)
		for _, path := range []string{"/app/links", "/app/analytics", fmt.Sprint("/app/links/", s.hurt.ID), "/app/analytics/live"} {
			session.Get(path).Expect(http.StatusOK)
			s.damage("link_days.series")
			if place != "link_quarters.profiles" {
				s.damage(place)
			}
		}
		var download struct {
			Links []struct{ Days []struct{ Clicks int } }
		}
		session.Get(settingsPage + "/download").Expect(http.StatusOK).Decode(&download)
		require.Equal(s.t, 5, download.Links[0].Days[0].Clicks+download.Links[1].Days[0].Clicks)
	})
}

func TestALinkWithDamagedFiguresCanBeDeleted(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s damagedSite, place string) {
		s.user.Delete(s.hurt.Code).Expect(http.StatusNoContent)
		require.Equal(t, map[string]int{s.healthy.Code: 2}, askReport(t, s.user, "", "").Links.byName())
		if strings.HasPrefix(place, "workspace_days") {
			s.requireSetAside(place)
		} else {
			require.Empty(t, s.failedChecks())
		}
	})
}

func TestAnAccountWithDamagedFiguresCanBeErased(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s damagedSite, _ string) {
		_, err := s.Server.Erasure.Delete(t.Context(), s.user.Actor)
		require.NoError(t, err)
		require.NoError(t, s.Server.Erasure.Resume(t.Context()))
		for _, table := range []string{"links", "link_days", "workspace_days", "link_quarters", "damaged_values"} {
			require.Zero(t, countRows(t, s.App, table), table)
		}
	})
}

func TestOldDetailIsErasedThoughItIsDamaged(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s damagedSite, _ string) {
		day := "from=" + s.Clock.Now().Format(time.DateOnly)
		s.Clock.Advance(800 * oneDay)
		harness.Eventually(t, 0, func() int { return countRows(t, s.App, "workspace_days WHERE detail IS NOT NULL") })
		require.Zero(t, countRows(t, s.App, "link_days WHERE detail IS NOT NULL")+countRows(t, s.App, "link_quarters"))
		require.Equal(t, 3, askReport(t, s.user, s.hurt.Code, day).Clicks, "the total stands in for the quarters")
		require.Equal(t, 5, askReport(t, s.user, "", day).Clicks)
	})
}

func TestDamageIsReportedUntilTheOperatorForgetsIt(t *testing.T) {
	t.Parallel()
	port, err := programs.FreePort()
	require.NoError(t, err)
	s := startDamagedSite(t, "--metrics-listen=127.0.0.1:"+port)
	metrics := func() string { return s.Get("http://127.0.0.1:" + port + "/metrics").Body }
	s.damage("link_days.detail")
	named := fmt.Sprintf("link_days.detail of link %v in workspace %d on %s",
		s.hurt.ID, s.user.Actor.WorkspaceID, s.Clock.Now().Format(time.DateOnly))

	require.Contains(t, s.Run("doctor").Stderr, named)
	require.Equal(t, "Damaged values repaired: 1.", s.MustRun("repair"))
	require.Contains(t, s.Run("doctor").Stderr, named)
	require.Contains(t, metrics(), "terse_damaged_values 1\n")
	var kept models.DamagedValue
	require.NoError(t, s.Server.DB.Read(t.Context()).Take(&kept).Error)
	require.Equal(t, []byte{0xff}, kept.Content)

	require.Equal(t, "Damaged values repaired: 0. Forgotten: 1.", s.MustRun("repair", "--forget"))
	s.MustRun("doctor")
	require.Contains(t, metrics(), "terse_damaged_values 0\n")
}
