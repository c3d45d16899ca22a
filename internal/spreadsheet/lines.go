package spreadsheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"terse/internal/fault"
)

// lines feeds a csv.Reader one line at a time, and adds what that lacks: a limit to a row, the line ends
// of old Macs, a check that the file is text, and a way back from a quotation mark that is never closed.
type lines struct {
	scanner *bufio.Scanner
	utf16   bool
	number  int
	err     error
	// searched is how much of a long line is known to hold no end, so that each read does not search it again.
	searched int
	// held begins with the row's first line. The row has taken so many of them, of so many bytes.
	held        []string
	taken, size int
	firstOnly   bool
	unread      strings.Reader
}

func newLines(file *io.SectionReader) *lines {
	l := &lines{scanner: bufio.NewScanner(Decode(file)), utf16: beginsWith(file, "\xff\xfe") || beginsWith(file, "\xfe\xff")}
	l.scanner.Buffer(nil, MaxRowBytes)
	l.scanner.Split(l.split)
	return l
}

// split is bufio.ScanLines that also takes a lone CR.
func (l *lines) split(data []byte, atEOF bool) (int, []byte, error) {
	found := bytes.IndexAny(data[l.searched:], "\r\n")
	if found < 0 && !atEOF {
		l.searched = len(data)
		return 0, nil, nil
	}
	end := l.searched + found
	if l.searched = 0; found >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// nextRow drops the lines of the last row, and reports whether any follow.
func (l *lines) nextRow() bool {
	l.held, l.taken, l.size, l.firstOnly = l.held[l.taken:], 0, 0, false
	return len(l.held) > 0 || l.scan()
}

// skipEmpty takes an empty line, which csv.Reader would pass over uncounted.
func (l *lines) skipEmpty() bool {
	if l.held[0] == "" {
		l.taken = 1
	}
	return l.taken == 1
}

// repeatAs starts the row again with line for its first, and ends it there.
func (l *lines) repeatAs(line string) { l.held[0], l.taken, l.size, l.firstOnly = line, 0, 0, true }

func (l *lines) Read(into []byte) (int, error) {
	if l.unread.Len() == 0 {
		switch {
		case l.firstOnly && l.taken == 1:
			return 0, io.EOF
		case l.size > MaxRowBytes:
			return 0, bufio.ErrTooLong
		case l.taken == len(l.held) && !l.scan():
			return 0, io.EOF
		}
		l.unread.Reset(l.held[l.taken] + "\n")
		l.taken, l.size = l.taken+1, l.size+l.unread.Len()
	}
	return l.unread.Read(into)
}

// scan holds one more line. A bad one refuses the whole file, since in another encoding even those that pass could be garbled.
func (l *lines) scan() bool {
	if l.err != nil {
		return false
	}
	const remedy = "In a spreadsheet, save the file as “CSV UTF-8” or as .xlsx."
	l.number++
	more := l.scanner.Scan()
	switch line := l.scanner.Text(); {
	case errors.Is(l.scanner.Err(), bufio.ErrTooLong):
		l.err = fault.New(fault.TooLarge, "Line %d is longer than the limit of 1 MiB. Check that this is a CSV file.", l.number)
	case !more || l.scanner.Err() != nil:
		l.err = l.scanner.Err()
	case l.number == 1 && strings.ContainsRune(line, 0):
		l.err = fault.New(fault.Invalid, "This is not text in UTF-8, nor an .xlsx workbook. %s", remedy)
	case !utf8.ValidString(line):
		l.err = fault.New(fault.Invalid, "Line %d is not valid UTF-8 text. %s", l.number, remedy)
	case l.utf16 && strings.ContainsRune(line, utf8.RuneError): // The decoder's mark for what it could not read.
		l.err = fault.New(fault.Invalid, "Line %d is not valid UTF-16 text. %s", l.number, remedy)
	default:
		l.held = append(l.held, line)
		return true
	}
	return false
}
