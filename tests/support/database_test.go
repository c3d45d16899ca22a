package support_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

func TestStoredRowsKeepTheirOrderAfterAnUpdate(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	made := support.CodesOf(support.ShortenMany(user, 3))
	harness.Eventually(t, 3, func() int { return support.CountRows(t, app, "links WHERE in_indexes") })
	user.Edit(made[0], harness.Fields{"title": "Changed"}).Expect(http.StatusOK)

	var stored []string
	for _, link := range support.StoredRows[models.Link](t, app) {
		stored = append(stored, link.Code)
	}
	require.Equal(t, made, stored)
}
