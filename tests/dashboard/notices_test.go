package dashboard

import (
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestNoticesAreReadByTheirOwnerAlone(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	other := app.User("other@example.com")
	user.Shorten(support.SomePage)
	app.MustRun("block", "add", "example.com", "--reason=<b>Spam</b>")
	seen := support.InboxOf(user).Items[0].ID
	require.Empty(t, support.InboxOf(other).Items)
	other.Do(http.MethodPost, "/v1/notices/read", harness.Fields{"through": seen}).Expect(http.StatusNoContent)

	session := app.SignIn(user)
	page := session.Open("/app/notices").HTML()
	require.Equal(t, "1 unread", page.Find("#unread").Text())
	require.Contains(t, page.Find(".inbox .unread").Text(), "<b>Spam</b>")

	app.MustRun("block", "remove", "example.com")
	session.Submit("/app/notices/read", url.Values{"through": {strconv.Itoa(seen)}}).Expect(http.StatusSeeOther)
	require.Equal(t, 1, support.InboxOf(user).Unread, "one that came after the page was drawn stays unread")
	user.Do(http.MethodPost, "/v1/notices/read", harness.Fields{"through": support.InboxOf(user).Items[0].ID})
	require.Zero(t, session.Open("/app/links").HTML().Find("#unread").Length())

	app.Clock.Advance(91 * support.OneDay)
	harness.Eventually(t, 0, func() int { return len(support.InboxOf(user).Items) })
}

func TestNoticesWarnOnceOfEachExpiry(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	first := user.Shorten(support.NumberedPage(1))
	app.Clock.Advance(12 * time.Hour)
	second := user.Shorten(support.NumberedPage(2))
	app.Clock.Advance(26 * support.OneDay)
	brief := support.ShortenUntil(user, app.Clock.Now().Add(2*support.OneDay))
	require.NoError(t, app.Server.Notices.WarnOfExpiry(t.Context()))
	require.Empty(t, support.InboxOf(user).Items)

	app.Clock.Advance(13 * time.Hour)
	harness.Eventually(t, 1, func() int { return support.InboxOf(user).Unread })
	warning := support.InboxOf(user).Items[0]
	require.Equal(t, "2 links of yours expire soon", warning.Title)
	require.Contains(t, warning.Body, "/"+first.Code+" and /"+second.Code)
	require.NotContains(t, warning.Body, brief.Code)

	app.Clock.Advance(support.OneDay)
	require.NoError(t, app.Server.Notices.WarnOfExpiry(t.Context()))
	require.Len(t, support.InboxOf(user).Items, 1)

	user.Renew(first.Code).Expect(http.StatusOK)
	app.Clock.Advance(28 * support.OneDay)
	harness.Eventually(t, "Your link /"+first.Code+" expires soon", func() string { return support.InboxOf(user).Items[0].Title })
}

func TestNoticesAreMailed(t *testing.T) {
	t.Parallel()
	server := fakes.NewSMTP(t)
	app, pat := support.StartFree(t)
	pat.Shorten("https://old.example/")
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "old.example", "From before SMTP."))
	gone, busy, last := app.User("gone@example.com"), app.User("busy@example.com"), app.User("last@example.com")
	unvouched, err := app.Server.Accounts.SignIn(t.Context(),
		accounts.Identity{Provider: "facebook", Subject: "1", Email: "victim@example.com"})
	require.NoError(t, err)
	key := app.MustRun("key", "create", strconv.FormatInt(unvouched.ID, 10))
	for _, user := range []*harness.User{gone, busy, last, (&harness.User{Key: key}).On(app.Client)} {
		user.Shorten(support.SomePage)
	}
	server.Answer(gone.Email, "550 No such user")
	server.Answer(busy.Email, "450 Try later")
	app.Clock.Advance(2 * support.OneDay)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "example.com", "Spam."))
	app.Stop()

	app = app.Another("--smtp-url="+server.URL, "--mail-from=Terse <terse@example.com>")
	taken := func() int { return len(server.Letters()) }
	harness.Eventually(t, 1, taken)
	letter := server.Letters()[0]
	require.Equal(t, last.Email, letter.To)
	require.Regexp(t, `^Your link /\w+ was blocked$`, letter.Subject)
	require.Contains(t, letter.Body, "Reason: Spam.\n"+app.URL+"/app/links/")

	server.Answer(busy.Email, "250 OK")
	app.Clock.Advance(2 * time.Minute)
	harness.Eventually(t, 2, taken)
	app.Stop()
	for address, tries := range map[string]int{gone.Email: 1, busy.Email: 2, last.Email: 1, pat.Email: 0, "victim@example.com": 0} {
		require.Equal(t, tries, server.Tries(address), address)
	}
	require.NotContains(t, app.Log.String(), fakes.SMTPPassword)
	require.Contains(t, app.With("TERSE_SMTP_URL="+server.URL, "TERSE_MAIL_FROM=terse@example.com").MustRun("doctor"), "SMTP")
}
