package support

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
)

func tableNames(t *testing.T, app *harness.App) []string {
	t.Helper()
	names, err := app.Server.DB.Read(t.Context()).Migrator().GetTables()
	require.NoError(t, err)
	return slices.DeleteFunc(names, func(name string) bool {
		// The last two are partitions, and SQLite's text index.
		return strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "slugs_") || strings.HasPrefix(name, "link_trigrams")
	})
}

// RowsByTable counts the rows of every table.
func RowsByTable(t *testing.T, app *harness.App) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, table := range tableNames(t, app) {
		counts[table] = CountRows(t, app, table)
	}
	return counts
}

// StoredText is every row of every table, a line each.
func StoredText(t *testing.T, app *harness.App) string {
	t.Helper()
	var text strings.Builder
	for _, table := range tableNames(t, app) {
		var rows []map[string]any
		require.NoError(t, app.Server.DB.Read(t.Context()).Table(table).Find(&rows).Error)
		for _, row := range rows {
			_, _ = fmt.Fprintf(&text, "%s: %q\n", table, row)
		}
	}
	return text.String()
}

// Execute runs each statement in a transaction of its own.
func Execute(t testing.TB, app *harness.App, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error { return tx.Exec(statement).Error }))
	}
}

// CountRows counts what follows FROM in a query: a table, and perhaps a WHERE clause.
func CountRows(t *testing.T, app *harness.App, rows string) (count int) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Raw("SELECT count(*) FROM "+rows).Scan(&count).Error)
	return count
}

// StoredRows reads a model's whole table in the order of its key. PostgreSQL's own order changes with each update.
func StoredRows[Record any](t *testing.T, app *harness.App) (rows []Record) {
	t.Helper()
	query := app.Server.DB.Read(t.Context()).Model(new(Record))
	require.NoError(t, query.Statement.Parse(new(Record)))
	require.NotEmpty(t, query.Statement.Schema.PrimaryFieldDBNames)
	require.NoError(t, query.Order(strings.Join(query.Statement.Schema.PrimaryFieldDBNames, ", ")).Find(&rows).Error)
	return rows
}
