package support

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"terse/tests/fakes"
	"terse/tests/harness"
)

// LinkCase is what a moderator sees of a link.
type LinkCase struct {
	Status      string
	OpenReports int `json:"open_reports"`
	HostLinks   int `json:"host_links"`
	Blocks      []struct{ ID int64 }
	Appeal      struct{ Outcome, Answer string }
}

// CasePath is a link's page in the admin console.
func CasePath(link harness.Link) string { return fmt.Sprintf("/admin/links/%v", link.ID) }

// CaseOf fetches a link's case.
func CaseOf(admin *harness.User, link harness.Link) (found LinkCase) {
	admin.Get("/v1" + CasePath(link)).Expect(http.StatusOK).Decode(&found)
	return found
}

// DecideOn takes a moderator's decision on a link.
func DecideOn(admin *harness.User, link harness.Link, action string) *harness.Response {
	return admin.Do(http.MethodPost, "/v1"+CasePath(link)+"/decide", harness.Fields{"action": action, "reason": "Fake bank at example.com"})
}

// SendReport reports a link as a visitor.
func SendReport(app *harness.App, link, category, words string) *harness.Response {
	visitor := app.NewSession()
	visitor.Open("/report")
	return visitor.Submit("/report", url.Values{"link": {link}, "category": {category}, "words": {words}})
}

// StartRechecking stops the clock at the start of a UTC day, when a fresh budget begins.
func StartRechecking(t *testing.T, flags ...string) (*harness.App, *harness.User, *fakes.WebRisk) {
	google := fakes.NewWebRisk(t)
	app, pat := StartPremium(t, append(google.Flags(), flags...)...)
	app.Clock.Freeze(time.Now().Truncate(OneDay).Add(OneDay))
	google.Follow(app.Clock.Now)
	return app, pat, google
}

// ExpectUnsafe requires that a destination is refused as unsafe, and returns the reason.
func ExpectUnsafe(user *harness.User, longURL string) string {
	return user.Create(harness.Fields{"long_url": longURL}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
}
