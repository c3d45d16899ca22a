// Package spreadsheet reads tables as people save them, and writes CSV that a spreadsheet will not run as formulas.
package spreadsheet

import (
	"io"
	"iter"
	"strings"

	"terse/internal/fault"
)

// The limits of a table.
const (
	MaxColumns  = 200
	MaxRowBytes = 1 << 20
	// maxRowNumber counts empty rows too. It is twice what a spreadsheet holds.
	maxRowNumber = 2_000_000
)

// TooWide refuses a row of more than MaxColumns.
func TooWide(number int) error {
	return fault.New(fault.TooLarge, "Row %d is wider than the limit of %d columns.", number, MaxColumns)
}

// Row is a row that has something in it.
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int      `json:"n"`
	Cells  []string `json:"c"`
	// Broken says that a quoted cell has no proper end, so Cells is a guess.
	Broken bool `json:"b,omitempty"`
	// Links holds the targets of a workbook's hyperlinks by column. One that cannot be worked out is empty.
	Links map[int]string `json:"l,omitempty"`
	// Nulls lists the columns that hold a database's mark for no value, outside quotation marks.
	Nulls []int `json:"u,omitempty"`
}

// Rows reads a table from its top, as often as it is ranged over. It ends with its first error.
type Rows = iter.Seq2[Row, error]

// Cell is empty past the end of the row.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Set lengthens the row if it must.
func (r *Row) Set(column int, cell string) {
	r.Cells = append(r.Cells, make([]string, max(column+1-len(r.Cells), 0))...)
	r.Cells[column] = cell
}

// Size is the bytes of text in the row.
func (r Row) Size() (size int) {
	for _, cell := range r.Cells {
		size += len(cell)
	}
	for _, target := range r.Links {
		size += len(target)
	}
	return size
}

func isNull(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell == "NULL" || cell == `\N`
}

// tidy trims and unguards the cells, and reports whether any is left.
func tidy(cells []string) (filled bool) {
	for i, cell := range cells {
		cells[i] = Unguard(strings.TrimSpace(cell))
		filled = filled || cells[i] != ""
	}
	return filled
}

func beginsWith(file io.ReaderAt, mark string) bool {
	start := make([]byte, len(mark))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == mark
}
