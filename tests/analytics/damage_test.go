package analytics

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
	"terse/tests/support"
)

var packedPlaces = []string{
	"link_days.detail", "link_days.series", "workspace_days.detail", "workspace_days.series", "click_blocks.content",
}

func forEachPackedPlace(t *testing.T, test func(t *testing.T, s support.DamagedSite, place string)) {
	t.Parallel()
	for _, place := range packedPlaces {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			s := support.StartDamagedSite(t)
			s.Damage(place)
			test(t, s, place)
		})
	}
}

func TestAFoldSetsDamageAsideAndCountsOnForEveryone(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s support.DamagedSite, place string) {
		require.Contains(t, s.FailedChecks(), "each stored figure can be read: damaged: "+place)
		support.VisitTimes(s.Client, s.Hurt, 1)
		support.AwaitFolded(s.Client, s.Premium("sam@example.com"))
		if place != "click_blocks.content" { // A fold reads no block.
			s.RequireSetAside(place)
		}
		require.Equal(t, 4, s.User.Link(s.Hurt.Code).Clicks)
		require.Equal(t, map[string]int{"Chrome": 4}, support.AskReport(t, s.User, s.Hurt.Code, "").Browsers.ByName())
		require.Equal(t, map[string]int{s.Hurt.Code: 4, s.Healthy.Code: 2}, support.AskReport(t, s.User, "", "").Links.ByName())
	})
}

func TestAReportSetsDamageAsideAndAnswers(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s support.DamagedSite, place string) {
		require.Equal(t, map[string]int{"Chrome": 3}, support.AskReport(t, s.User, s.Hurt.Code, "").Browsers.ByName())
		require.Equal(t, map[string]int{"Chrome": 5}, support.AskReport(t, s.User, "", "").Browsers.ByName())
		require.Equal(t, 2, support.AskReport(t, s.User, "", "browser=Chrome").Links.ByName()[s.Healthy.Code])
		s.RequireSetAside(place)
	})
}

func TestPagesAndTheAccountDownloadOutliveDamage(t *testing.T) {
	forEachPackedPlace(t, func(_ *testing.T, s support.DamagedSite, place string) {
		session := s.SignIn(s.User)
		for _, path := range []string{"/app/links", "/app/analytics", fmt.Sprint("/app/links/", s.Hurt.ID), "/app/analytics/live"} {
			session.Get(path).Expect(http.StatusOK)
			s.Damage("link_days.series")
			if place != "click_blocks.content" {
				s.Damage(place)
			}
		}
		var download struct {
			Links []struct{ Days []struct{ Clicks int } }
		}
		session.Get(support.SettingsPage + "/download").Expect(http.StatusOK).Decode(&download)
		require.Equal(s.T, 5, download.Links[0].Days[0].Clicks+download.Links[1].Days[0].Clicks)
	})
}

func TestALinkWithDamagedFiguresCanBeDeleted(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s support.DamagedSite, place string) {
		s.User.Delete(s.Hurt.Code).Expect(http.StatusNoContent)
		require.Equal(t, map[string]int{s.Healthy.Code: 2}, support.AskReport(t, s.User, "", "").Links.ByName())
		require.Equal(t, 2, support.AskReport(t, s.User, "", "browser=Chrome").Clicks)
		if !strings.HasPrefix(place, "link_days") {
			s.RequireSetAside(place)
		} else {
			require.Empty(t, s.FailedChecks())
		}
	})
}

func TestAnAccountWithDamagedFiguresCanBeErased(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s support.DamagedSite, _ string) {
		_, err := s.Server.UserData.Delete(t.Context(), s.User.Actor)
		require.NoError(t, err)
		require.NoError(t, s.Server.UserData.Resume(t.Context()))
		for _, table := range []string{"links", "link_days", "workspace_days", "click_blocks", "damaged_values"} {
			require.Zero(t, support.CountRows(t, s.App, table), table)
		}
	})
}

func TestOldDetailIsErasedThoughItIsDamaged(t *testing.T) {
	forEachPackedPlace(t, func(t *testing.T, s support.DamagedSite, _ string) {
		day := "from=" + s.Clock.Now().Format(time.DateOnly)
		s.Clock.Advance(800 * support.OneDay)
		harness.Eventually(t, 0, func() int { return support.CountRows(t, s.App, "workspace_days WHERE detail IS NOT NULL") })
		require.Zero(t, support.CountRows(t, s.App, "link_days WHERE detail IS NOT NULL")+support.CountRows(t, s.App, "click_blocks"))
		require.Equal(t, 3, support.AskReport(t, s.User, s.Hurt.Code, day).Clicks, "the total stands in for the blocks")
		require.Equal(t, 5, support.AskReport(t, s.User, "", day).Clicks)
	})
}

func TestDamageIsReportedUntilTheOperatorForgetsIt(t *testing.T) {
	t.Parallel()
	port, err := programs.FreePort()
	require.NoError(t, err)
	s := support.StartDamagedSite(t, "--metrics-listen=127.0.0.1:"+port)
	metrics := func() string { return s.Get("http://127.0.0.1:" + port + "/metrics").Body }
	s.Damage("link_days.detail")
	named := fmt.Sprintf("link_days.detail of link %v in workspace %d on %s",
		s.Hurt.ID, s.User.Actor.WorkspaceID, s.Clock.Now().Format(time.DateOnly))

	require.Contains(t, s.Run("doctor").Stderr, named)
	require.Equal(t, "Search is up to date. Damaged values repaired: 1.", s.MustRun("repair"))
	require.Contains(t, s.Run("doctor").Stderr, named)
	require.Contains(t, metrics(), "terse_damaged_values 1\n")
	var kept models.DamagedValue
	require.NoError(t, s.Server.DB.Read(t.Context()).Take(&kept).Error)
	require.Equal(t, []byte{0xff}, kept.Content)

	require.Equal(t, "Search is up to date. Damaged values repaired: 0. Forgotten: 1.", s.MustRun("repair", "--forget"))
	s.MustRun("doctor")
	require.Contains(t, metrics(), "terse_damaged_values 0\n")
}
