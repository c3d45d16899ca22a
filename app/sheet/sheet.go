// Package sheet reads tables as people save them, and writes CSV that a spreadsheet will not run as formulas.
package sheet

import (
	"iter"
	"strings"
)

// Row is a row that has something in it.
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int      `json:"n"`
	Cells  []string `json:"c"`
	// Broken says that a quoted cell has no proper end, so Cells is a guess.
	Broken bool `json:"b,omitempty"`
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

// tidy trims and unguards the cells, and reports whether any is left.
func tidy(cells []string) (filled bool) {
	for i, cell := range cells {
		cells[i] = Unguard(strings.TrimSpace(cell))
		filled = filled || cells[i] != ""
	}
	return filled
}
