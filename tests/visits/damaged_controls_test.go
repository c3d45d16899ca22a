package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
)

func TestALinkWithDamagedControlsIsLockedAndStopsNoOther(t *testing.T) {
	t.Parallel()
	s := startDamagedSite(t, allowPrivate)
	addWebhook(s.user, startReceiver(t).URL, "link.clicked", "link.deleted")
	spare := s.user.Shorten(somePage)
	require.NoError(t, s.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Exec(`UPDATE links SET control = '{"password_ha' WHERE code IN (?, ?)`, s.hurt.Code, spare.Code).Error
	}))
	visitTimes(s.Client, s.hurt, 1) // This node's cache still has the link, so the fold meets the damage.
	awaitFolded(s.Client, s.Premium("sam@example.com"))
	require.Len(t, s.user.List("").Items, 3)
	other := s.Another()
	require.Empty(t, other.Visit(s.hurt.Code).Location)
	other.Visit(s.healthy.Code).ExpectRedirect(s.healthy.LongURL)
	s.user.Delete(spare.Code).Expect(http.StatusNoContent)
	require.Contains(t, s.failedChecks(), "each link's controls can be read: damaged: links.control of link")

	repaired, err := s.Server.Links.RepairControls(t.Context())
	require.NoError(t, err)
	require.Equal(t, 1, repaired)
	s.requireSetAside("links.control")
	require.Empty(t, s.Visit(s.hurt.Code).Location)
	require.Contains(t, s.user.Get("/v1/notices").Body, s.hurt.Code+" is locked")
	s.user.Edit(s.hurt.Code, harness.Fields{"password": nil}).Expect(http.StatusOK)
	s.Visit(s.hurt.Code).ExpectRedirect(s.hurt.LongURL)
}
