package support

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/harness"
)

// TitledLink makes a new link each time that it is sent, unlike a bare URL.
const TitledLink = `{"long_url": "` + SomePage + `", "title": "Once"}`

// RouteParameter matches a parameter in a route's pattern, such as :id.
var RouteParameter = regexp.MustCompile(`:\w+`)

// APIDescription is the part of the OpenAPI description that tests read.
type APIDescription struct {
	OpenAPI    string
	Paths      map[string]map[string]any
	Components struct {
		SecuritySchemes map[string]struct{ Scheme string }
	}
}

// DescribeAPI fetches the OpenAPI description.
func DescribeAPI(app *harness.App) (description APIDescription) {
	app.Get("/v1/openapi.json").Expect(http.StatusOK).Decode(&description)
	return description
}

// BulkResult is the answer to one item of a bulk create.
type BulkResult struct {
	Status  int
	Link    harness.Link
	Problem struct{ Type, Detail string }
}

// CreateInBulk asks for many links in one request.
func CreateInBulk(user *harness.User, items ...any) *harness.Response {
	return user.Do(http.MethodPost, "/v1/urls/bulk", harness.Fields{"items": items})
}

// BulkResults requires that a bulk create was taken, and returns its answers.
func BulkResults(response *harness.Response) []BulkResult {
	var body struct{ Items []BulkResult }
	response.Expect(http.StatusOK).Decode(&body)
	return body.Items
}

// WithKey is the user's client with an idempotency key.
func WithKey(user *harness.User, key string) *harness.Client {
	return user.WithHeader("Idempotency-Key", key)
}

// CreateOnce sends TitledLink with an idempotency key.
func CreateOnce(user *harness.User, key string) *harness.Response {
	return WithKey(user, key).Do(http.MethodPost, "/v1/urls", TitledLink)
}

// CountStatuses counts the responses by status.
func CountStatuses(responses []*harness.Response) map[int]int {
	counts := map[int]int{}
	for _, response := range responses {
		counts[response.Status]++
	}
	return counts
}

// ReadOnlyKey makes one for the workspace that a user's own key is for.
func ReadOnlyKey(t *testing.T, app *harness.App, user *harness.User) string {
	t.Helper()
	key, err := app.Server.Keys.Create(t.Context(), user.Actor, "reader", auth.ReadOnly)
	require.NoError(t, err)
	return key
}
