package visits

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/redirect"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestALookupReadsOnlyTheLinksThatItNames(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, harness.NewDatabase(t)).Start("--no-rate-limits")
	var codes []string
	for _, link := range support.ShortenMany(app.Premium("pat@example.com"), 500) {
		codes = append(codes, strings.ToLower(link.Code))
	}
	db := app.Server.DB
	require.NoError(t, db.Write(t.Context(), func(tx *models.Tx) error { return tx.Exec("ANALYZE").Error }))
	var plan []string
	require.NoError(t, db.Read(t.Context()).Raw("EXPLAIN "+redirect.LookupQuery(db), 0, db.List(codes[:64])).Find(&plan).Error)
	require.Contains(t, strings.Join(plan, "\n"), "Index Scan using links_pkey on links")
}
