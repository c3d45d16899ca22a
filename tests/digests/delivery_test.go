package digests

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const (
	firstWeek  = "0 clicks in “pat’s workspace”, 3 March to 9 March 2031"
	secondWeek = "0 clicks in “pat’s workspace”, 10 March to 16 March 2031"
)

func TestOnlyThoseWhoAskGetADigestAndOnlyOfThatWorkspace(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	crew := support.NewTeam(t, s.App, "")
	for user, alias := range map[*harness.User]string{crew.Owner: "teams-link", s.pat: "pats-link"} {
		support.VisitTimes(s.Client, user.Alias(alias, support.SomePage), 1)
		user.AwaitClicks(alias, 1)
	}
	subscribe("weekly", crew.Viewer, s.pat)
	subscribe("monthly", crew.Editor)
	require.Equal(t, apiDigest{Frequency: "off", Email: crew.Owner.Email, Zone: "UTC"}, digestOf(crew.Owner))

	s.deliverAt(firstMonday)
	require.Contains(t, s.onlyDigestTo(crew.Viewer).Body, "/teams-link")
	require.NotContains(t, s.onlyDigestTo(crew.Viewer).Body, "/pats-link")
	require.Contains(t, s.onlyDigestTo(s.pat).Body, "/pats-link")
	require.NotContains(t, s.onlyDigestTo(s.pat).Body, "/teams-link")
	require.Empty(t, s.subjectsTo(crew.Editor))
	s.deliverAt("2031-04-01 08:00:00")
	require.Equal(t, []string{"1 click in “owner’s workspace”, March 2031"}, s.subjectsTo(crew.Editor))
	require.Empty(t, s.subjectsTo(crew.Owner))
}

func TestTwoNodesSendEachDigestOnce(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	nodes := []*harness.App{s.App, s.Another()}
	var readers []*harness.User
	for i := range 12 {
		readers = append(readers, s.User(fmt.Sprintf("reader%d@example.com", i)))
	}
	subscribe("weekly", readers...)
	s.moveTo(firstMonday)
	for _, err := range harness.AtOnce(4, func(i int) error { return nodes[i%2].Server.Digests.Deliver(t.Context()) }) {
		require.NoError(t, err)
	}
	s.deliver()
	for _, reader := range readers {
		s.onlyDigestTo(reader)
	}
}

func TestAfterAnOutageOnlyTheLatestPeriodIsSent(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	subscribe("weekly", s.pat)
	s.deliverAt("2031-03-31 03:00:00")
	require.Empty(t, s.smtp.Letters(), "it is still night")
	s.deliverAt("2031-04-02 15:00:00")
	s.deliverAt("2031-04-03 15:00:00")
	require.Equal(t, []string{"0 clicks in “pat’s workspace”, 24 March to 30 March 2031"}, s.subjectsTo(s.pat))
}

func TestADigestIsSentOnceTheMailServerIsBack(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	sam := s.User("sam@example.com")
	subscribe("weekly", s.pat, sam)
	s.smtp.Advertise("CRAM-MD5") // Nobody can sign in.
	s.deliverAt(firstMonday)
	require.Empty(t, s.smtp.Letters())
	require.Equal(t, "2031-03-10T08:05:00Z", digestOf(s.pat).NextAt)
	require.NotZero(t, support.CountRows(t, s.App, "mail_failures WHERE kind = 'digest'"))

	s.smtp.Advertise("PLAIN")
	s.deliverAt("2031-03-10 08:05:00")
	s.deliverAt("2031-03-10 12:00:00")
	require.Equal(t, []string{firstWeek}, s.subjectsTo(s.pat))
	s.onlyDigestTo(sam)
	require.Zero(t, support.CountRows(t, s.App, "mail_failures"))
}

func TestOneReadersFailureIsRetriedWithinBoundsAndStopsNobodyElse(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	full, gone, busy := s.User("full@example.com"), s.User("gone@example.com"), s.User("busy@example.com")
	subscribe("weekly", full, gone, busy, s.pat)
	s.smtp.Answer(full.Email, "452 4.2.2 Mailbox full")
	s.smtp.Answer(gone.Email, "550 5.1.1 No such user")
	places := 0
	for s.Server.Shedder.Reports.Enter(busy.Actor.WorkspaceID) == nil {
		places++
	}
	s.deliverAt(firstMonday)
	require.Equal(t, []string{firstWeek}, s.subjectsTo(s.pat))
	require.Zero(t, s.smtp.Tries(busy.Email), "its report was refused")
	for range places {
		s.Server.Shedder.Reports.Leave(busy.Actor.WorkspaceID)
	}
	s.deliverAt("2031-03-10 08:04:00")
	require.Equal(t, 1, s.smtp.Tries(full.Email))

	for range 24 {
		s.Clock.Advance(6 * time.Hour)
		s.deliver()
	}
	s.onlyDigestTo(busy)
	require.Equal(t, []int{10, 1}, []int{s.smtp.Tries(full.Email), s.smtp.Tries(gone.Email)})

	s.smtp.Answer(full.Email, "250 OK")
	s.deliverAt(secondMonday)
	require.Contains(t, s.onlyDigestTo(full).Subject, "10 March to 16 March")
}

func TestAChangeOfZoneMovesTheMorningAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	subscribe("weekly", s.pat)
	s.setZone(s.pat, "Pacific/Auckland")
	s.deliver()
	s.deliverAt("2031-03-09 18:59:00")
	require.Empty(t, s.smtp.Letters())
	s.deliverAt("2031-03-09 19:00:00")
	require.Equal(t, []string{firstWeek}, s.subjectsTo(s.pat))

	s.setZone(s.pat, "America/Los_Angeles") // It is still Sunday there.
	subscribe("off", s.pat)
	subscribe("weekly", s.pat)
	s.deliverAt("2031-03-10 15:00:00")
	s.deliverAt("2031-03-17 14:59:00")
	require.Len(t, s.smtp.Letters(), 1)
	s.deliverAt("2031-03-17 15:00:00")
	require.Equal(t, []string{firstWeek, secondWeek}, s.subjectsTo(s.pat))
}

func TestADigestEndsWithMembershipAndOutlivesAHandover(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	crew := support.NewTeam(t, s.App, "")
	heir := support.JoinTeam(t, s.App, crew.Owner, s.pat, "editor")
	subscribe("weekly", crew.Owner, crew.Editor, crew.Viewer, heir)
	crew.Owner.Do(http.MethodDelete, support.MemberPath(crew.Editor), nil).Expect(http.StatusNoContent)
	s.SignIn(crew.Viewer).Submit(fmt.Sprintf("/app/workspaces/%d/leave", crew.ID), url.Values{"confirmed": {"yes"}}).
		Expect(http.StatusSeeOther)
	require.Equal(t, "off", digestOf(support.JoinTeam(t, s.App, crew.Owner, crew.Editor, "editor")).Frequency)
	support.PassOwnership(crew.Owner, heir).Expect(http.StatusNoContent)
	require.Equal(t, 2, support.CountRows(t, s.App, "digests"))

	s.deliverAt(firstMonday)
	require.Empty(t, append(s.subjectsTo(crew.Editor), s.subjectsTo(crew.Viewer)...))
	s.onlyDigestTo(crew.Owner)
	s.onlyDigestTo(heir)
}

func TestASuspendedAccountGetsNothingAndIsOwedNothing(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	subscribe("weekly", s.pat)
	root := s.Admin("root@example.com")
	support.SuspendUser(root, s.pat).Expect(http.StatusOK)
	s.deliverAt(firstMonday)
	root.Do(http.MethodPost, "/v1"+support.ConsolePath(s.pat)+"/restore", nil).Expect(http.StatusOK)
	s.deliverAt("2031-03-11 08:00:00")
	require.Empty(t, s.subjectsTo(s.pat))
	s.deliverAt(secondMonday)
	require.Equal(t, []string{secondWeek}, s.subjectsTo(s.pat))
}
