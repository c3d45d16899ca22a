package spreadsheet

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terse/internal/fault"
)

// WholeLines is the separator of a list, whose lines may hold commas. No text has it.
const WholeLines = '\x1f'

// overflow stands for all the cells past MaxColumns, so that the row still shows as too wide.
const overflow = "…"

// Decode reads a file as UTF-8, or as its byte-order mark says.
func Decode(file *io.SectionReader) io.Reader {
	return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(transform.Nop))
}

// Text reads CSV with any separator.
func Text(file *io.SectionReader, separator rune) Rows {
	return func(yield func(Row, error) bool) {
		source := newLines(file)
		reader := csv.NewReader(source)
		reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
		reader.TrimLeadingSpace = separator != '\t' // It would take a tab for white space, and lose the empty cells.
		for number := 1; source.nextRow(); number++ {
			row, err := readRow(reader, source, number)
			if err != nil {
				yield(Row{}, err)
				return
			}
			if tidy(row.Cells) && !yield(row, nil) {
				return
			}
		}
		if source.err != nil {
			yield(Row{}, source.err)
		}
	}
}

func readRow(reader *csv.Reader, source *lines, number int) (Row, error) {
	row := Row{Number: number}
	if number > maxRowNumber {
		return row, fault.New(fault.TooLarge, "With its empty ones, the file has more rows than the limit of %s.", humanize.Comma(maxRowNumber))
	}
	if source.skipEmpty() {
		return row, nil
	}
	reader.LazyQuotes = false
	cells, err := reader.Read()
	if stray, ok := errors.AsType[*csv.ParseError](err); ok {
		// A mark within a cell that is not quoted, as in 5" disk, is plain text.
		plain := errors.Is(err, csv.ErrBareQuote) && stray.Line == stray.StartLine
		row.Broken = !plain && (len(cells) < MaxColumns || stray.Line > stray.StartLine)
		// On more than its own line, LazyQuotes would swallow the rows that follow.
		source.repeatAs(narrow(source.held[0], reader.Comma))
		reader.LazyQuotes = true
		cells, err = reader.Read()
	}
	if err != nil { // Only source can have failed, and only for this.
		return row, fault.New(fault.TooLarge,
			"Row %d has a quoted cell that is longer than the limit of 1 MiB, or a quotation mark that is not closed.", number)
	}

	first, _ := reader.FieldPos(0)
	writtenFrom := func(cell int) string {
		line, column := reader.FieldPos(cell)
		return source.held[line-first][column-1:]
	}
	row.Cells = slices.Clone(cells[:min(len(cells), MaxColumns)])
	for i, cell := range row.Cells {
		if isNull(cell) && writtenFrom(i)[0] != '"' {
			row.Nulls = append(row.Nulls, i)
		}
	}
	if len(cells) > MaxColumns && (reader.LazyQuotes || !isPadding(writtenFrom(MaxColumns), reader.Comma)) {
		row.Cells = append(row.Cells, overflow)
	}
	return row, nil
}

// isPadding reports whether text holds only the empty cells that a spreadsheet puts after a row.
func isPadding(text string, separator rune) bool {
	return strings.Trim(text, string(separator)+" ") == ""
}

// narrow cuts a line at MaxColumns, since LazyQuotes could take all that follows into one cell.
func narrow(line string, separator rune) string {
	cells, quoted := 0, false
	for i, character := range line {
		if quoted = quoted != (character == '"'); quoted || character != separator {
			continue
		}
		if cells++; cells == MaxColumns {
			if isPadding(line[i:], separator) {
				return line[:i]
			}
			return line[:i+1] + overflow
		}
	}
	return line
}
