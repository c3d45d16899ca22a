package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

type rowRemark struct {
	Row    int
	Reason string
}

type fileImport struct {
	ID               int64
	Status, Error    string
	Rows, Created    int
	SkippedCount     int `json:"skipped_count"`
	Skipped, Changed []rowRemark
	Unread           []string `json:"unread_columns"`
	Notes            []string
}

func (i fileImport) path() string { return fmt.Sprint("/v1/imports/", i.ID) }

func sendFile(user *harness.User, query, file string) *harness.Response {
	return user.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports"+query, file)
}

func startImport(user *harness.User, file string) (started fileImport) {
	sendFile(user, "", file).Expect(http.StatusAccepted).Decode(&started)
	return started
}

func readImport(user *harness.User, started fileImport) (now fileImport) {
	user.Get(started.path()).Expect(http.StatusOK).Decode(&now)
	return now
}

func awaitImport(t *testing.T, user *harness.User, started fileImport) fileImport {
	t.Helper()
	harness.Eventually(t, "done", func() string { return readImport(user, started).Status })
	ended := readImport(user, started)
	require.Equal(t, ended.Rows, ended.Created+ended.SkippedCount)
	return ended
}

func importFile(t *testing.T, user *harness.User, file string) fileImport {
	t.Helper()
	return awaitImport(t, user, startImport(user, file))
}

// requireRemarks requires exactly these rows, each with its words in the reason.
func requireRemarks(t *testing.T, want map[int]string, remarks []rowRemark) {
	t.Helper()
	require.Len(t, remarks, len(want))
	for _, remark := range remarks {
		require.Contains(t, want, remark.Row, remark.Reason)
		require.Contains(t, remark.Reason, want[remark.Row], "row %d", remark.Row)
	}
}

// numberedRows is a file of n links, named n0, n1 and so on.
func numberedRows(n int) string {
	var file strings.Builder
	file.WriteString("url,alias\n")
	for i := range n {
		_, _ = fmt.Fprintf(&file, "%s,n%d\n", numberedPage(i), i)
	}
	return file.String()
}

// linkRecords is the workspace's links as the API gives them, oldest first.
func linkRecords(user *harness.User) []map[string]any {
	var page struct{ Items []map[string]any }
	user.Get("/v1/urls?sort=oldest&limit=200").Expect(http.StatusOK).Decode(&page)
	return page.Items
}

func uploadFile(session *harness.Session, name, file string) *harness.Response {
	return session.Upload("/app/imports", nil, name, file)
}
