package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terse/app/fault"
)

// WholeLines is the separator of a list, whose lines may hold commas. No text has it.
const WholeLines = '\x1f'

// Decode reads a file as UTF-8, or as its byte-order mark says.
func Decode(file *io.SectionReader) io.Reader {
	return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(transform.Nop))
}

// Text reads CSV with any separator. It parses one row at a time, because a stray quotation mark
// would make a reader of the whole file swallow the rows after it.
func Text(file *io.SectionReader, separator rune) Rows {
	return func(yield func(Row, error) bool) {
		text := newText(file, separator)
		for number := 1; text.fill(1); number++ {
			if number > maxRowNumber {
				text.err = fault.New(fault.TooLarge, "With its empty ones, the file has more rows than the limit of %s.", humanize.Comma(maxRowNumber))
				break
			}
			row, err := text.next(number)
			if err != nil {
				text.err = err
				break
			}
			if row.Number = number; tidy(row.Cells) && !yield(row, nil) {
				return
			}
		}
		if text.err != nil {
			yield(Row{}, text.err)
		}
	}
}

type text struct {
	scanner   *bufio.Scanner
	separator rune
	utf16     bool
	// searched is how much of a long line is known to hold no end, so that each read does not search it again.
	searched int
	// ahead holds the lines that are read and not yet parsed.
	ahead  []string
	lines  int
	err    error
	buffer *bufio.Reader
}

func newText(file *io.SectionReader, separator rune) *text {
	t := &text{scanner: bufio.NewScanner(Decode(file)), separator: separator, buffer: bufio.NewReader(nil)}
	t.utf16 = beginsWith(file, "\xff\xfe") || beginsWith(file, "\xfe\xff")
	t.scanner.Buffer(nil, MaxRowBytes)
	t.scanner.Split(t.splitLines)
	return t
}

func beginsWith(file io.ReaderAt, mark string) bool {
	start := make([]byte, len(mark))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == mark
}

// splitLines is bufio.ScanLines that also takes the lone CR of old Macs.
func (t *text) splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data[t.searched:], "\r\n")
	if end < 0 && !atEOF {
		t.searched = len(data)
		return 0, nil, nil
	}
	if end >= 0 {
		end += t.searched
	}
	t.searched = 0
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// fill reports whether n lines are ahead.
func (t *text) fill(n int) bool {
	for len(t.ahead) < n && t.err == nil && t.scanner.Scan() {
		t.lines++
		if t.err = t.check(t.scanner.Text()); t.err == nil {
			t.ahead = append(t.ahead, t.scanner.Text())
		}
	}
	if err := t.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		t.err = fault.New(fault.TooLarge, "Line %d is longer than the limit of 1 MiB. Check that this is a CSV file.", t.lines+1)
	} else if err != nil {
		t.err = err
	}
	return len(t.ahead) >= n
}

// check refuses the whole file, since in another encoding even the lines that pass could be garbled.
func (t *text) check(line string) error {
	const remedy = "In a spreadsheet, save the file as “CSV UTF-8” or as .xlsx."
	switch {
	case t.lines == 1 && strings.ContainsRune(line, 0):
		return fault.New(fault.Invalid, "This is not text in UTF-8, nor an .xlsx workbook. %s", remedy)
	case !utf8.ValidString(line):
		return fault.New(fault.Invalid, "Line %d is not valid UTF-8 text. %s", t.lines, remedy)
	case t.utf16 && strings.ContainsRune(line, utf8.RuneError): // The decoder's mark for what it could not read.
		return fault.New(fault.Invalid, "Line %d is not valid UTF-16 text. %s", t.lines, remedy)
	}
	return nil
}

func (t *text) next(number int) (Row, error) {
	switch n, paired := t.span(); {
	case n == 1:
	case paired:
		if row, err := t.parse(strings.Join(t.ahead[:n], "\n"), false); err == nil {
			t.ahead = t.ahead[n:]
			return row, nil
		}
	default:
		// If all that the text lacks is its closing mark, the lines ahead may be the inside of a cell.
		if _, err := t.parse(strings.Join(t.ahead[:n], "\n")+`"`, false); err == nil {
			return Row{}, fault.New(fault.TooLarge,
				"Row %d has a quoted cell that is longer than the limit of 1 MiB, or a quotation mark that is not closed.", number)
		}
	}
	line := t.ahead[0]
	t.ahead = t.ahead[1:]
	row, err := t.parse(line, false)
	if err != nil {
		// A mark within a cell that is not quoted, as in 5" disk, is plain text.
		row, _ = t.parse(line, true)
		row.Broken = !errors.Is(err, csv.ErrBareQuote)
	}
	return row, nil
}

// span counts the lines that it takes to pair up the quotation marks, or to pass the limit of a row. It gives 1 if the file ends first.
func (t *text) span() (lines int, paired bool) {
	marks, size := 0, 0
	for n := 1; t.fill(n); n++ {
		marks, size = marks+strings.Count(t.ahead[n-1], `"`), size+len(t.ahead[n-1])+1
		if marks%2 == 0 || size > MaxRowBytes {
			return n, marks%2 == 0
		}
	}
	return 1, false
}

func (t *text) parse(written string, lazily bool) (row Row, err error) {
	if written == "" {
		return row, nil
	}
	t.buffer.Reset(strings.NewReader(t.narrow(written)))
	reader := csv.NewReader(t.buffer)
	// Trimming would take a tab for white space, and lose the empty cells.
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = t.separator, lazily, t.separator != '\t'
	if row.Cells, err = reader.Read(); len(row.Cells) > MaxColumns+1 { // Stray quotation marks hid them from narrow.
		row.Cells = append(slices.Clone(row.Cells[:MaxColumns]), overflow)
	}
	if err == nil && slices.ContainsFunc(row.Cells, isNull) {
		lines := strings.Split(written, "\n")
		for i, cell := range row.Cells {
			if line, column := reader.FieldPos(i); isNull(cell) && lines[line-1][column-1] != '"' {
				row.Nulls = append(row.Nulls, i)
			}
		}
	}
	return row, err
}

// overflow stands for all the cells past MaxColumns, so that the row still shows as too wide.
const overflow = "…"

// narrow spares the parser the cells past MaxColumns, each of which costs far more than its one byte.
func (t *text) narrow(row string) string {
	cells, quoted := 0, false
	for i, character := range row {
		if character == '"' {
			quoted = !quoted
		} else if character == t.separator && !quoted {
			if cells++; cells < MaxColumns {
				continue
			}
			if strings.Trim(row[i:], string(t.separator)+" ") == "" {
				return row[:i]
			}
			return row[:i+1] + overflow
		}
	}
	return row
}
