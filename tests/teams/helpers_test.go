package teams

import (
	"net/http"

	"terse/tests/harness"
)

func currentWorkspace(session *harness.Session) string {
	return session.Open("/app/links").Expect(http.StatusOK).HTML().Find(".workspace strong").Text()
}
