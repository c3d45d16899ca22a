package support

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
)

// DamagedSite has a link with 3 clicks and another with 2, all in one quarter of an hour.
type DamagedSite struct {
	*harness.App
	User          *harness.User
	Hurt, Healthy harness.Link
	T             *testing.T
}

// StartDamagedSite starts a DamagedSite, with nothing damaged yet.
func StartDamagedSite(t *testing.T, flags ...string) DamagedSite {
	t.Helper()
	app, user := StartPremium(t, flags...)
	app.Clock.Freeze(time.Now())
	s := DamagedSite{App: app, User: user, Hurt: user.Shorten(NumberedPage(1)), Healthy: user.Shorten(NumberedPage(2)), T: t}
	VisitTimes(app.Client, s.Hurt, 3)
	user.AwaitClicks(s.Hurt.Code, 3) // So that the two share no block.
	VisitTimes(app.Client, s.Healthy, 2)
	user.AwaitClicks(s.Healthy.Code, 2)
	return s
}

// Damage overwrites a column of the hurt link's rows, or of its workspace's.
func (s DamagedSite) Damage(place string) {
	s.T.Helper()
	table, column, _ := strings.Cut(place, ".")
	rows := map[string]string{
		"link_days": fmt.Sprint("id = ", s.Hurt.ID), "click_blocks": fmt.Sprint("first_link = ", s.Hurt.ID),
		"workspace_days": fmt.Sprint("id = ", s.User.Actor.WorkspaceID),
	}[table]
	require.NoError(s.T, s.Server.DB.Write(s.T.Context(), func(tx *models.Tx) error {
		if table == "click_blocks" { // The clicks may have been folded one by one.
			rows = "id = (SELECT min(id) FROM click_blocks WHERE " + rows + ")"
		}
		damaged := tx.Exec("UPDATE "+table+" SET "+column+" = ? WHERE "+rows, []byte{0xff})
		require.Positive(s.T, damaged.RowsAffected)
		return damaged.Error
	}))
}

// FailedChecks is what doctor would complain of.
func (s DamagedSite) FailedChecks() (failures string) {
	for _, check := range s.Server.Checks() {
		if err := check.Run(s.T.Context()); err != nil {
			failures += check.Name + ": " + err.Error() + "\n"
		}
	}
	return failures
}

// RequireSetAside requires that the log and the doctor both name the damaged place.
func (s DamagedSite) RequireSetAside(place string) {
	s.T.Helper()
	harness.Eventually(s.T, true, func() bool { return strings.Contains(s.Log.String(), `set aside" value="`+place) })
	require.Regexp(s.T, `^no damaged value has been set aside: damaged: `+place+` of [^,.]*\. The bytes.*\n$`, s.FailedChecks())
}
