package imports

import (
	"fmt"
	"net/http"
	"strings"

	"terse/tests/harness"
	"terse/tests/support"
)

// numberedRows is a file of n links, named n0, n1 and so on.
func numberedRows(n int) string {
	var file strings.Builder
	file.WriteString("url,alias\n")
	for i := range n {
		_, _ = fmt.Fprintf(&file, "%s,n%d\n", support.NumberedPage(i), i)
	}
	return file.String()
}

// linkRecords is the workspace's links as the API gives them, oldest first.
func linkRecords(user *harness.User) []map[string]any {
	var page struct{ Items []map[string]any }
	user.Get("/v1/urls?sort=oldest&limit=200").Expect(http.StatusOK).Decode(&page)
	return page.Items
}
