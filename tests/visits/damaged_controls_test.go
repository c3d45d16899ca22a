package visits

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestALinkWithDamagedControlsIsLockedAndStopsNoOther(t *testing.T) {
	t.Parallel()
	s := support.StartDamagedSite(t, support.AllowPrivate)
	support.AddWebhook(s.User, support.StartReceiver(t).URL, "link.clicked", "link.deleted")
	spare := s.User.Shorten(support.SomePage)
	require.NoError(t, s.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Exec(`UPDATE links SET control = '{"password_ha' WHERE code IN (?, ?)`, s.Hurt.Code, spare.Code).Error
	}))
	support.VisitTimes(s.Client, s.Hurt, 1) // This node's cache still has the link, so the fold meets the damage.
	support.AwaitFolded(s.Client, s.Premium("sam@example.com"))
	require.Len(t, s.User.List("").Items, 3)
	other := s.Another()
	require.Empty(t, other.Visit(s.Hurt.Code).Location)
	other.Visit(s.Healthy.Code).ExpectRedirect(s.Healthy.LongURL)
	s.User.Delete(spare.Code).Expect(http.StatusNoContent)
	require.Contains(t, s.FailedChecks(), "each link's controls can be read: damaged: links.control of link")

	repaired, err := s.Server.Links.RepairControls(t.Context())
	require.NoError(t, err)
	require.Equal(t, 1, repaired)
	s.RequireSetAside("links.control")
	require.Empty(t, s.Visit(s.Hurt.Code).Location)
	require.Contains(t, s.User.Get("/v1/notices").Body, s.Hurt.Code+" is locked")
	s.User.Edit(s.Hurt.Code, harness.Fields{"password": nil}).Expect(http.StatusOK)
	s.Visit(s.Hurt.Code).ExpectRedirect(s.Hurt.LongURL)
}
