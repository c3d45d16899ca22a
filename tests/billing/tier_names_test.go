package billing

import (
	"net/http"
	"strings"
	"testing"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestATiersNameHasOneToFortyCharacters(t *testing.T) {
	t.Parallel()
	_, root, _ := support.StartConsole(t)
	for name, status := range map[string]int{
		"é":                     http.StatusCreated,
		strings.Repeat("é", 40): http.StatusCreated,
		strings.Repeat("é", 41): http.StatusUnprocessableEntity,
		"":                      http.StatusUnprocessableEntity,
		"-gold":                 http.StatusUnprocessableEntity,
	} {
		root.Do(http.MethodPost, "/v1/admin/tiers", harness.Fields{"name": name}).Expect(status)
	}
}
