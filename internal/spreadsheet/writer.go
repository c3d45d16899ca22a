package spreadsheet

import (
	"encoding/csv"
	"io"
	"unicode/utf8"
)

// MediaType is the Content-Type of what a Writer writes.
const MediaType = "text/csv; charset=utf-8"

// Writer writes CSV in which every cell is guarded.
type Writer struct{ csv *csv.Writer }

// NewWriter returns a writer that buffers until Flush.
func NewWriter(to io.Writer) Writer { return Writer{csv.NewWriter(to)} }

// Write adds a row.
func (w Writer) Write(cells ...string) error {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = Guard(cell)
	}
	return w.csv.Write(safe)
}

// Flush writes what is buffered.
func (w Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

const byteOrderMark = "\ufeff"

// ForExcel puts a byte-order mark before the first write. Without one, Excel garbles what is not ASCII.
func ForExcel(to io.Writer) io.Writer { return &marked{to: to, mark: byteOrderMark} }

// MarkedIfNeeded is ForExcel for a whole file, which it leaves as it is if it is all ASCII.
func MarkedIfNeeded(content []byte) []byte {
	if utf8.RuneCount(content) == len(content) {
		return content
	}
	return append([]byte(byteOrderMark), content...)
}

type marked struct {
	to   io.Writer
	mark string
}

func (m *marked) Write(text []byte) (int, error) {
	if _, err := io.WriteString(m.to, m.mark); err != nil {
		return 0, err
	}
	m.mark = ""
	return m.to.Write(text)
}
