package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/folding"
	"terse/models"
	"terse/tests/harness"
)

func TestClickDetailIsKeptForThirtyDaysAfterADowngrade(t *testing.T) {
	t.Parallel()
	for route, downgrade := range map[string]func(*testing.T, *shop){
		"the subscription ends": func(_ *testing.T, s *shop) { s.tierAt("canceled") },
		"an admin moves the user": func(_ *testing.T, s *shop) {
			s.stripe.SetStatus("canceled")
			patchUser(s.root, s.pat, harness.Fields{"tier": "free"}).Expect(http.StatusOK)
		},
		"the tier keeps less": func(_ *testing.T, s *shop) {
			s.root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"detail_days": 7}).Expect(http.StatusOK)
		},
		"the workspace is passed on": func(t *testing.T, s *shop) {
			passOwnership(s.pat, joinTeam(t, s.App, s.pat, s.User("heir@example.com"), "editor")).Expect(http.StatusNoContent)
		},
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			s := startShop(t)
			s.subscribe()
			query := "from=" + s.Clock.Now().Format(time.DateOnly)
			neighbour := s.User("neighbour@example.com")
			for _, user := range []*harness.User{s.pat, neighbour} {
				link := user.Shorten(somePage)
				visitTimes(s.WithHeader("Referer", "https://old.example/"), link, 2)
				user.AwaitClicks(link.Code, 2)
			}
			referrersAfter := func(wait time.Duration) map[string]int {
				s.Clock.Advance(wait)
				require.NoError(t, folding.EraseOldDetail(t.Context(), s.Server.DB))
				return askReport(t, s.pat, "", query).Referrers.byName()
			}
			s.Clock.Advance(45 * oneDay)
			downgrade(t, s)

			require.Equal(t, map[string]int{"old.example": 2}, referrersAfter(30*oneDay-time.Hour))
			require.Len(t, storedRows[models.LinkQuarter](t, s.App), 1, "the neighbour's is not held")
			require.Equal(t, map[string]int{"Earlier": 2}, referrersAfter(time.Hour))
			require.Empty(t, storedRows[models.LinkQuarter](t, s.App))
		})
	}
}
