package support

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// RowRemark is what an import says about one row.
type RowRemark struct {
	Row    int
	Reason string
}

// FileImport is an import as the API gives it.
type FileImport struct {
	ID               int64
	Status, Error    string
	Rows, Created    int
	SkippedCount     int `json:"skipped_count"`
	Skipped, Changed []RowRemark
	Unread           []string `json:"unread_columns"`
	Notes            []string
}

// Path is the import's path in the API.
func (i FileImport) Path() string { return fmt.Sprint("/v1/imports/", i.ID) }

// SendFile posts a CSV file to the API.
func SendFile(user *harness.User, query, file string) *harness.Response {
	return user.WithHeader("Content-Type", "text/csv").Do(http.MethodPost, "/v1/imports"+query, file)
}

// StartImport sends a file, and does not wait.
func StartImport(user *harness.User, file string) (started FileImport) {
	SendFile(user, "", file).Expect(http.StatusAccepted).Decode(&started)
	return started
}

// ReadImport fetches an import's present state.
func ReadImport(user *harness.User, started FileImport) (now FileImport) {
	user.Get(started.Path()).Expect(http.StatusOK).Decode(&now)
	return now
}

// AwaitImport waits until an import is done.
func AwaitImport(t *testing.T, user *harness.User, started FileImport) FileImport {
	t.Helper()
	harness.Eventually(t, "done", func() string { return ReadImport(user, started).Status })
	ended := ReadImport(user, started)
	require.Equal(t, ended.Rows, ended.Created+ended.SkippedCount)
	return ended
}

// ImportFile imports a file to its end.
func ImportFile(t *testing.T, user *harness.User, file string) FileImport {
	t.Helper()
	return AwaitImport(t, user, StartImport(user, file))
}

// RequireRemarks requires exactly these rows, each with its words in the reason.
func RequireRemarks(t *testing.T, want map[int]string, remarks []RowRemark) {
	t.Helper()
	require.Len(t, remarks, len(want))
	for _, remark := range remarks {
		require.Contains(t, want, remark.Row, remark.Reason)
		require.Contains(t, remark.Reason, want[remark.Row], "row %d", remark.Row)
	}
}

// UploadFile sends a file through the dashboard's form.
func UploadFile(session *harness.Session, name, file string) *harness.Response {
	return session.Upload("/app/imports", nil, name, file)
}
