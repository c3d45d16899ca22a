package support

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"terse/tests/harness"
)

// SettingsPage is the path of the account's settings.
const SettingsPage = "/app/settings"

// DeleteAccount confirms the deletion of the session's account.
func DeleteAccount(session *harness.Session) *harness.Response {
	return session.Submit(SettingsPage+"/delete", url.Values{"confirmed": {"yes"}})
}

// ReceiptAt is the heading of a deletion's receipt.
func ReceiptAt(app *harness.App, address string) string {
	return app.Get(address).Expect(http.StatusOK).HTML().Find("h1").Text()
}

// AwaitDeletion moves the clock on, since a busy machine leaves part of a deletion to the scheduled job.
func AwaitDeletion(t *testing.T, app *harness.App, address string) {
	t.Helper()
	const want = "The account has been deleted"
	// Each move wakes every job, which would leave the deletion little of a busy machine.
	seldom := rate.Sometimes{Interval: 3 * time.Second}
	harness.Eventually(t, want, func() string {
		title := ReceiptAt(app, address)
		if title != want {
			seldom.Do(func() { app.Clock.Advance(time.Minute) })
		}
		return title
	})
}
