package support

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// ClickID follows a link that tracks conversions, and returns the id that its destination is given.
func ClickID(t *testing.T, visitor *harness.Client, code string) string {
	t.Helper()
	location, err := url.Parse(visitor.Visit(code).Expect(http.StatusFound).Location)
	require.NoError(t, err)
	require.Len(t, location.Query()["terse_id"], 1, location)
	return location.Query().Get("terse_id")
}

// PostSale reports a sale against a click.
func PostSale(user *harness.User, clickID, order string, amount int, currency string) *harness.Response {
	return user.Do(http.MethodPost, "/v1/conversions",
		harness.Fields{"click_id": clickID, "event": "sale", "external_id": order, "amount": amount, "currency": currency})
}

// ShareReport shares the report of a tag or a campaign.
func ShareReport(user *harness.User, kind, name string) *harness.Response {
	return user.Do(http.MethodPost, "/v1/stats/shares", harness.Fields{"kind": kind, "name": name})
}
