package models

import (
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Among is the condition that a column holds one of the ids. It is one statement with one parameter however many they are.
func Among(db *gorm.DB, column string, ids []int64) clause.Expr {
	if db.Name() == "postgres" {
		return gorm.Expr(column+" IN (SELECT unnest(CAST(CAST(? AS text) AS bigint[])))", "{"+joined(ids)+"}")
	}
	return gorm.Expr(column+" IN (SELECT value FROM json_each(?))", "["+joined(ids)+"]")
}

// Listed is a table's rows whose column holds one of the ids, which are distinct. For thousands of them it is quicker than Among,
// because it probes the index without first making another of the ids.
func Listed(db *gorm.DB, table, column string, ids []int64) *gorm.DB {
	if db.Name() == "postgres" {
		return db.Table(table).Where(Among(db, column, ids))
	}
	return db.Table("json_each(?) wanted CROSS JOIN "+table+" ON "+column+" = wanted.value", "["+joined(ids)+"]")
}

// ListedPairs is Listed for a key of two columns, whose values are given side by side.
func ListedPairs(db *gorm.DB, table string, columns [2]string, values [2][]int64) *gorm.DB {
	if db.Name() == "postgres" {
		const list = "CAST(CAST(? AS text) AS bigint[])"
		return db.Table("unnest("+list+", "+list+") wanted (a, b) CROSS JOIN LATERAL (SELECT * FROM "+table+" WHERE "+
			columns[0]+" = wanted.a AND "+columns[1]+" = wanted.b OFFSET 0) found", "{"+joined(values[0])+"}", "{"+joined(values[1])+"}")
	}
	pairs := make([]string, len(values[0]))
	for i := range pairs {
		pairs[i] = "[" + joined([]int64{values[0][i], values[1][i]}) + "]"
	}
	return db.Table("json_each(?) wanted CROSS JOIN "+table+" ON "+columns[0]+" = wanted.value ->> 0 AND "+columns[1]+" = wanted.value ->> 1",
		"["+strings.Join(pairs, ",")+"]")
}

func joined(ids []int64) string {
	list := make([]byte, 0, 8*len(ids))
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, id, 10)
	}
	return string(list)
}

// EachRow scans each of a query's rows into the same variables, and calls visit, which may not query the same transaction.
// It is for reads that are too many for GORM's reflection.
func EachRow(query *gorm.DB, visit func() error, into ...any) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// InsertColumns runs "INSERT INTO into … ending" for rows that are given column by column, the numbers before the blobs.
func (tx *Tx) InsertColumns(into, ending string, numbers [][]int64, blobs ...[][]byte) error {
	count, width := len(numbers[0]), len(numbers)+len(blobs)
	exec := func(rows string, values []any) error {
		_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, "INSERT INTO "+into+" "+rows+" "+ending, values...)
		return err
	}
	var values []any
	if tx.db.postgres && count > 0 {
		var arrays []string
		for _, column := range numbers {
			values, arrays = append(values, column), append(arrays, "$"+strconv.Itoa(len(arrays)+1)+"::bigint[]")
		}
		for _, column := range blobs {
			values, arrays = append(values, column), append(arrays, "$"+strconv.Itoa(len(arrays)+1)+"::bytea[]")
		}
		return exec("SELECT * FROM unnest("+strings.Join(arrays, ",")+")", values)
	}
	// SQLite's driver binds n parameters in n² steps, and statements of two sizes are all that it has to prepare.
	const rowsPerStatement = 16
	oneRow := "(?" + strings.Repeat(",?", width-1) + ")"
	for row, size := 0, rowsPerStatement; row < count; {
		if count-row < size {
			size = 1
		}
		values = values[:0]
		for end := row + size; row < end; row++ {
			for _, column := range numbers {
				values = append(values, column[row])
			}
			for _, column := range blobs {
				values = append(values, column[row])
			}
		}
		if err := exec("VALUES "+strings.Join(slices.Repeat([]string{oneRow}, size), ","), values); err != nil {
			return err
		}
	}
	return nil
}
