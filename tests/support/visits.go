package support

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"terse/tests/harness"
)

// AwaitVisitStatus waits until a node answers a code with this status. It counts no click.
func AwaitVisitStatus(t *testing.T, node *harness.Client, code string, status int) {
	t.Helper()
	harness.Eventually(t, status, func() int { return node.Do(http.MethodHead, "/"+code, nil).Status })
}

// TryPassword submits a link's password form as a new visitor.
func TryPassword(client *harness.Client, path, password string) *harness.Response {
	return client.NewSession().Submit("/"+path, url.Values{"password": {password}, "referrer": {"https://news.example/story"}})
}

// AwaitVisit moves the clock a minute at a time, since one scheduled job may have to follow another.
func AwaitVisit(t *testing.T, app *harness.App, link harness.Link, status int) {
	harness.Eventually(t, status, func() int {
		app.Clock.Advance(time.Minute)
		return app.Do(http.MethodHead, "/"+link.Code, nil).Status
	})
}
