package domains

import (
	"net/http"
	"testing"

	"terse/tests/harness"
)

// awaitLocation waits until a name leads somewhere or, with no location, nowhere.
func awaitLocation(t *testing.T, visitor *harness.Client, name, location string) {
	t.Helper()
	harness.Eventually(t, location, func() string { return visitor.Do(http.MethodHead, "/"+name, nil).Location })
}
