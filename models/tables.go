package models

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
)

// table is read from SQLite's catalogue, so that a copy covers whatever the migrations have made.
type table struct {
	Name string
	// Numbered tables give their rows ids, which must never be given twice.
	Numbered bool
	columns  []column
}

type column struct{ Name, Type string }

// readTables lists each table after those that it refers to. It leaves out SQLite's text index, which triggers keep.
func readTables(sqlite *gorm.DB) (ordered []table, err error) {
	var tables []table
	err = sqlite.Raw(`SELECT name, sql LIKE '%AUTOINCREMENT%' AS numbered FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'link_trigrams%' AND name <> 'goose_db_version'`).Scan(&tables).Error
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	var add func(t table) error
	add = func(t table) error {
		if seen[t.Name] {
			return nil
		}
		seen[t.Name] = true
		var parents []string
		if err := sqlite.Raw(`SELECT "table" FROM pragma_foreign_key_list(?)`, t.Name).Scan(&parents).Error; err != nil {
			return err
		}
		for _, parent := range tables {
			if !slices.Contains(parents, parent.Name) {
				continue
			}
			if err := add(parent); err != nil {
				return err
			}
		}
		err := sqlite.Raw("SELECT name, type FROM pragma_table_info(?)", t.Name).Scan(&t.columns).Error
		ordered = append(ordered, t)
		return err
	}
	for _, t := range tables {
		if err := add(t); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

func (t table) columnList() string {
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		names[i] = `"` + column.Name + `"`
	}
	return strings.Join(names, ", ")
}

// scan appends a row's values, as the types that both databases take.
func (t table) scan(rows *sql.Rows, values []any) ([]any, error) {
	start := len(values)
	values = append(values, make([]any, len(t.columns))...)
	into := make([]any, len(t.columns))
	for i := range into {
		into[i] = &values[start+i]
	}
	err := rows.Scan(into...)
	for i, column := range t.columns {
		switch value := values[start+i].(type) {
		case int64:
			if column.Type == "BOOLEAN" {
				values[start+i] = value != 0
			}
		case time.Time:
			values[start+i] = value.UTC()
		case []byte:
			values[start+i] = append([]byte{}, value...) // A nil slice would be stored as NULL.
		}
	}
	return values, err
}
