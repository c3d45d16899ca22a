package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"terse/internal/fault"
)

// WholeLines is the separator of a list, whose lines may hold commas. No text has it.
const WholeLines = '\x1f'

// overflow stands for all the cells past MaxColumns, so that the row still shows as too wide.
const overflow = "…"

// Text reads CSV with any separator.
func Text(file *io.SectionReader, separator rune) Rows {
	return func(yield func(Row, error) bool) {
		t := &text{separator: separator, utf16: beginsWith(file, "\xff\xfe") || beginsWith(file, "\xfe\xff")}
		t.allowance.R = &lineFeeds{source: Decode(file)}
		t.rewind()
		row, err := t.next()
		for ; err == nil; row, err = t.next() {
			if tidy(row.Cells) && !yield(row, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, err)
		}
	}
}

type text struct {
	separator rune
	utf16     bool
	reader    *csv.Reader
	allowance io.LimitedReader
	// ahead is what reader has fetched, and no row has taken.
	ahead       bytes.Buffer
	rows, lines int
}

func (t *text) newReader(source io.Reader) *csv.Reader {
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = t.separator, -1, true
	reader.TrimLeadingSpace = t.separator != '\t' // It would take a tab for white space, and lose the empty cells.
	return reader
}

// rewind goes back to the end of the last row.
func (t *text) rewind() {
	t.reader = t.newReader(io.MultiReader(bytes.NewReader(t.ahead.Bytes()), io.TeeReader(&t.allowance, &t.ahead)))
}

func (t *text) next() (Row, error) {
	t.allowance.N = int64(MaxRowBytes + 1 - t.ahead.Len())
	reader, start := t.reader, t.reader.InputOffset()
	cells, err := reader.Read()
	read := string(t.ahead.Bytes()[:reader.InputOffset()-start])
	written := strings.TrimLeft(read, "\n")
	empty := len(t.ahead.Next(len(read) - len(written)))
	t.rows, t.lines = t.rows+empty, t.lines+empty
	firstLine, more, _ := strings.Cut(written, "\n")

	switch tooLong := len(read) > MaxRowBytes; {
	case t.rows+min(len(written), 1) > maxRowNumber:
		return Row{}, fault.New(fault.TooLarge, "With its empty ones, the file has more rows than the limit of %s.", humanize.Comma(maxRowNumber))
	case tooLong && empty > 0:
		t.rewind()
		return Row{}, nil
	case tooLong && more == "":
		return Row{}, fault.New(fault.TooLarge, "Line %d is longer than the limit of 1 MiB. Check that this is a CSV file.", t.lines+1)
	case tooLong:
		return Row{}, fault.New(fault.TooLarge,
			"Row %d has a quoted cell that is longer than the limit of 1 MiB, or a quotation mark that is not closed.", t.rows+1)
	}

	row := Row{Number: t.rows + 1}
	if _, stray := errors.AsType[*csv.ParseError](err); stray {
		// A mark within a cell that is not quoted, as in 5" disk, is plain text.
		row.Broken = more != "" || (!errors.Is(err, csv.ErrBareQuote) && len(cells) < MaxColumns)
		if more != "" {
			// The row ends with its line, so that a mark which is never closed does not swallow the rows after it.
			written = written[:len(firstLine)+1]
			defer t.rewind()
		}
		reader = t.newReader(strings.NewReader(firstLine))
		reader.LazyQuotes = true
		cells, err = reader.Read()
	}
	if err != nil {
		return row, err
	}
	row.Cells, row.Nulls = t.keep(reader, cells, written)
	return row, t.take(written)
}

// take moves past a row.
func (t *text) take(written string) error {
	t.ahead.Next(len(written))
	t.rows++
	for line := range strings.Lines(written) {
		t.lines++
		if err := checkLine(t.lines, line, t.utf16); err != nil {
			return err
		}
	}
	return nil
}

// keep copies the cells up to MaxColumns, and says which of them are a database's mark for no value.
func (t *text) keep(reader *csv.Reader, cells []string, written string) (kept []string, nulls []int) {
	lines := strings.Split(written, "\n")
	first, _ := reader.FieldPos(0)
	writtenFrom := func(cell int) string {
		line, column := reader.FieldPos(cell)
		return lines[line-first][column-1:]
	}
	kept = slices.Clone(cells[:min(len(cells), MaxColumns)])
	for i, cell := range kept {
		if isNull(cell) && writtenFrom(i)[0] != '"' {
			nulls = append(nulls, i)
		}
	}
	// Spreadsheets pad a row with empty cells.
	if len(cells) > MaxColumns && strings.Trim(writtenFrom(MaxColumns), string(t.separator)+" \t") != "" {
		kept = append(kept, overflow)
	}
	return kept, nulls
}
