package analytics

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks/folding"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestClickDetailIsKeptForThirtyDaysAfterADowngrade(t *testing.T) {
	t.Parallel()
	for route, downgrade := range map[string]func(*testing.T, *support.Shop){
		"the subscription ends": func(_ *testing.T, s *support.Shop) { s.TierAt("canceled") },
		"an admin moves the user": func(_ *testing.T, s *support.Shop) {
			s.Stripe.SetStatus("canceled")
			support.PatchUser(s.Root, s.Pat, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
		},
		"the tier keeps less": func(_ *testing.T, s *support.Shop) {
			s.Root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"detail_days": 7}).Expect(http.StatusOK)
		},
		"the workspace is passed on": func(t *testing.T, s *support.Shop) {
			support.PassOwnership(s.Pat, support.JoinTeam(t, s.App, s.Pat, s.User("heir@example.com"), "editor")).Expect(http.StatusNoContent)
		},
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			s := support.StartShop(t)
			s.Subscribe()
			query := "from=" + s.Clock.Now().Format(time.DateOnly)
			neighbour := s.User("neighbour@example.com")
			for _, user := range []*harness.User{s.Pat, neighbour} {
				link := user.Shorten(support.SomePage)
				support.VisitTimes(s.WithHeader("Referer", "https://old.example/"), link, 2)
				user.AwaitClicks(link.Code, 2)
			}
			referrersAfter := func(wait time.Duration) map[string]int {
				s.Clock.Advance(wait)
				require.NoError(t, folding.EraseOldDetail(t.Context(), s.Server.DB))
				return support.AskReport(t, s.Pat, "", query).Referrers.ByName()
			}
			s.Clock.Advance(45 * support.OneDay)
			downgrade(t, s)

			require.Equal(t, map[string]int{"old.example": 2}, referrersAfter(30*support.OneDay-time.Hour))
			blocksOf := func(user *harness.User) int { // Two clicks make two blocks if a fold comes between them.
				return support.CountRows(t, s.App, fmt.Sprint("click_blocks WHERE workspace_id = ", user.Actor.WorkspaceID))
			}
			require.Positive(t, blocksOf(s.Pat))
			require.Zero(t, blocksOf(neighbour), "the neighbour's is not held")
			require.Equal(t, map[string]int{"Earlier": 2}, referrersAfter(time.Hour))
			require.Empty(t, support.StoredRows[models.ClickBlock](t, s.App))
		})
	}
}
