package spreadsheet

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terse/internal/fault"
)

// Decode reads a file as UTF-8, or as its byte-order mark says.
func Decode(file *io.SectionReader) io.Reader {
	return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(transform.Nop))
}

// checkLine refuses the whole file, since in another encoding even the lines that pass could be garbled.
func checkLine(number int, line string, utf16 bool) error {
	const remedy = "In a spreadsheet, save the file as “CSV UTF-8” or as .xlsx."
	switch {
	case number == 1 && strings.ContainsRune(line, 0):
		return fault.New(fault.Invalid, "This is not text in UTF-8, nor an .xlsx workbook. %s", remedy)
	case !utf8.ValidString(line):
		return fault.New(fault.Invalid, "Line %d is not valid UTF-8 text. %s", number, remedy)
	case utf16 && strings.ContainsRune(line, utf8.RuneError): // The decoder's mark for what it could not read.
		return fault.New(fault.Invalid, "Line %d is not valid UTF-16 text. %s", number, remedy)
	}
	return nil
}

// lineFeeds ends every line with LF, since encoding/csv does not know the lone CR of Excel's "CSV (Macintosh)".
type lineFeeds struct {
	source  io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(into []byte) (int, error) {
	n, err := l.source.Read(into)
	kept := into[:0]
	for _, b := range into[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !l.afterCR {
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}
