package support

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// Inbox is a user's notices as the API gives them.
type Inbox struct {
	Unread int
	Items  []struct {
		ID          int
		Title, Body string
	}
}

// InboxOf fetches a user's notices.
func InboxOf(user *harness.User) (got Inbox) {
	user.Get("/v1/notices").Expect(http.StatusOK).Decode(&got)
	return got
}

// NoticesTitled returns the bodies of the user's notices whose title has these words, newest first.
func NoticesTitled(user *harness.User, words string) (bodies []string) {
	for _, notice := range InboxOf(user).Items {
		if strings.Contains(notice.Title, words) {
			bodies = append(bodies, notice.Body)
		}
	}
	return bodies
}

// RequireToldOnce requires one notice with this title and these parts, and returns its body.
func RequireToldOnce(t *testing.T, user *harness.User, title string, parts ...string) string {
	t.Helper()
	bodies := NoticesTitled(user, title)
	require.Len(t, bodies, 1, title)
	for _, part := range parts {
		require.Contains(t, bodies[0], part)
	}
	return bodies[0]
}
