package models

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
)

// Copying says how to copy a database.
type Copying struct {
	// Omit names tables to leave empty.
	Omit []string
	// Progress is told of each table as it goes, and last when the two counts have been compared.
	Progress func(table string, copied, total int64)
}

// ReplaceWith empties the transaction's database and fills it from one moment of another, which
// must have the same schema. At least one of the two must be SQLite.
func (tx *Tx) ReplaceWith(source *DB, how Copying) error {
	tx.Extend()
	return source.Snapshot(WithCallTimeout(context.WithoutCancel(tx.Statement.Context), BulkTimeout), func(view *gorm.DB) error {
		catalogue := view
		if source.postgres {
			catalogue = tx.DB
		}
		tables, err := readTables(catalogue)
		if err != nil {
			return err
		}
		for _, t := range slices.Backward(tables) {
			if err := tx.Exec("DELETE FROM " + t.Name).Error; err != nil {
				return err
			}
		}
		for _, t := range tables {
			if slices.Contains(how.Omit, t.Name) {
				continue
			}
			if !tx.db.postgres { // The links then wait like new ones to enter the text index.
				t.columns = slices.DeleteFunc(t.columns, func(c column) bool { return c.Name == "in_indexes" })
			}
			if err := tx.copyTable(view, t, how); err != nil {
				return fmt.Errorf("copying %s: %w", t.Name, err)
			}
			if !t.Numbered {
				continue
			}
			last, err := lastID(view, source.postgres, t.Name)
			if err := errors.Join(err, tx.skipIDs(t.Name, last, 0)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *Tx) copyTable(view *gorm.DB, t table, how Copying) error {
	var total, copied, stored int64
	if err := view.Table(t.Name).Count(&total).Error; err != nil {
		return err
	}
	rows, err := view.Raw("SELECT " + t.columnList() + " FROM " + t.Name).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	valuesAtOnce := 300 // SQLite's driver binds n parameters in n² steps.
	if tx.db.postgres {
		valuesAtOnce = 5000
	}
	const blobBytesAtOnce = 4 << 20
	var values []any
	var blobBytes int
	for rows.Next() {
		if values, err = t.scan(rows, values); err != nil {
			return err
		}
		for _, value := range values[len(values)-len(t.columns):] {
			if blob, is := value.([]byte); is {
				blobBytes += len(blob)
			}
		}
		if copied++; len(values) < valuesAtOnce && blobBytes < blobBytesAtOnce && copied < total {
			continue
		}
		if err := tx.insertValues(t, values); err != nil {
			return err
		}
		if values, blobBytes = values[:0], 0; how.Progress != nil && copied < total {
			how.Progress(t.Name, copied, total)
		}
	}
	if err := errors.Join(rows.Err(), tx.Table(t.Name).Count(&stored).Error); err != nil {
		return err
	}
	if stored != total {
		return fmt.Errorf("the source has %d rows, and the copy %d", total, stored)
	}
	if how.Progress != nil {
		how.Progress(t.Name, stored, total)
	}
	return nil
}

func (tx *Tx) insertValues(t table, values []any) error {
	marks := slices.Repeat([]string{"?"}, len(values))
	for i := 0; tx.db.postgres && i < len(marks); i++ {
		marks[i] = "$" + strconv.Itoa(i+1)
	}
	var rows []string
	for row := range slices.Chunk(marks, len(t.columns)) {
		rows = append(rows, "("+strings.Join(row, ",")+")")
	}
	insert := "INSERT INTO " + t.Name + " (" + t.columnList() + ") VALUES " + strings.Join(rows, ",")
	_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, insert, values...)
	return err
}

// SkipIDs leaves that many of a table's ids unused.
func (tx *Tx) SkipIDs(table string, count int64) error { return tx.skipIDs(table, 0, count) }

func (tx *Tx) skipIDs(table string, used, count int64) error {
	last, err := lastID(tx.DB, tx.db.postgres, table)
	if last = max(last, used) + count; err != nil || last == 0 {
		return err
	}
	if tx.db.postgres {
		return tx.Exec("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, last).Error
	}
	return errors.Join(
		tx.Exec("DELETE FROM sqlite_sequence WHERE name = ?", table).Error,
		tx.Exec("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", table, last).Error,
	)
}

func lastID(db *gorm.DB, postgres bool, table string) (last int64, err error) {
	query := "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
	if postgres {
		query = "SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence(?, 'id')::regclass), 0)"
	}
	err = db.Raw(query, table).Scan(&last).Error
	return last, err
}
