package spreadsheet

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTextGoesOnAfterAnyRow(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat(",", 2*MaxColumns)
	full := append([]string{"a"}, make([]string, MaxColumns-1)...)
	for written, want := range map[string]Row{
		"\"a\rb\", NULL,\"NULL\"":          {Cells: []string{"a\nb", "NULL", "NULL"}, Nulls: []int{1}},
		`5" disk,\N`:                       {Cells: []string{`5" disk`, `\N`}, Nulls: []int{1}},
		`a,"open,b`:                        {Cells: []string{"a", "open,b"}, Broken: true},
		`5" disk` + padding:                {Cells: append([]string{`5" disk`}, full[1:]...)},
		"a" + padding:                      {Cells: full},
		"a" + padding + `"b` + "\n" + `c"`: {Cells: append(slices.Clone(full), overflow)},
	} {
		rows := readText(t, "\r\n"+written+"\n\n\"x\",NULL")
		want.Number = 2
		require.Equal(t, []Row{want, {Number: 4, Cells: []string{"x", "NULL"}, Nulls: []int{1}}}, rows, written)
	}
}

func TestEmptyLinesCountAsRowsAndNotTowardTheNextRowsSize(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a", MaxRowBytes-1)
	rows := readText(t, strings.Repeat("\r\n", MaxRowBytes+5)+long+"\rb")
	require.Equal(t, []Row{{Number: MaxRowBytes + 6, Cells: []string{long}}, {Number: MaxRowBytes + 7, Cells: []string{"b"}}}, rows)
}

func readText(t *testing.T, file string) (rows []Row) {
	t.Helper()
	for row, err := range Text(io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))), ',') {
		require.NoError(t, err)
		rows = append(rows, row)
	}
	return rows
}
