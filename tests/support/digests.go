package support

import (
	"net/http"

	"terse/tests/harness"
)

// SetDigest asks for a digest of the workspace of the user's key.
func SetDigest(user *harness.User, frequency string) *harness.Response {
	return user.Do(http.MethodPut, "/v1/me/digest", harness.Fields{"frequency": frequency})
}
