package support

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terse/tests/harness"
)

// AuditLines is the audit log, with one line for each entry that the query finds.
func AuditLines(admin *harness.User, query string) (lines []string) {
	var page struct {
		Items []struct{ Author, Action, Subject, Detail string }
	}
	admin.Get("/v1/admin/audit?" + query).Expect(http.StatusOK).Decode(&page)
	for _, entry := range page.Items {
		lines = append(lines, strings.Join([]string{entry.Author, entry.Action, entry.Subject, entry.Detail}, "|"))
	}
	return lines
}

// StartConsole starts a site with an admin and a free user.
func StartConsole(t *testing.T, flags ...string) (app *harness.App, root, pat *harness.User) {
	t.Helper()
	app = harness.Start(t, append([]string{"--no-rate-limits"}, flags...)...)
	return app, app.Admin("root@example.com"), app.User("pat@example.com")
}

// ConsolePath is a user's page in the admin console.
func ConsolePath(user *harness.User) string { return fmt.Sprintf("/admin/users/%d", user.Actor.UserID) }

// PatchUser changes a user through the admin API.
func PatchUser(admin, user *harness.User, fields harness.Fields) *harness.Response {
	return admin.Do(http.MethodPatch, "/v1"+ConsolePath(user), fields)
}

// SuspendUser suspends a user through the admin API.
func SuspendUser(admin, user *harness.User) *harness.Response {
	return admin.Do(http.MethodPost, "/v1"+ConsolePath(user)+"/suspend", harness.Fields{"reason": "Phishing"})
}
