package sheet

import (
	"archive/zip"
	"io"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"terse/app/fault"
)

// MaxColumns is the widest table that is read.
const MaxColumns = 200

const (
	maxUnzipped = 200 << 20
	// Sheets and their strings are read from temporary files once they pass streamedFrom. Every other part is held in memory.
	streamedFrom = 1 << 20
	maxHeld      = 16 << 20
	// maxSwelling is several times what a real sheet reaches.
	maxSwelling = 100
)

var errDamaged = fault.New(fault.Invalid, "This file is damaged, or is not an .xlsx workbook. Open it in a spreadsheet, and save it as .xlsx or as “CSV UTF-8”.")

// Workbook is an open .xlsx file.
type Workbook struct{ file *excelize.File }

// IsWorkbook reports whether a file begins like a spreadsheet's own, old or new.
func IsWorkbook(file io.ReaderAt) bool { return beginsWith(file, "PK\x03\x04") || isOldWorkbook(file) }

func isOldWorkbook(file io.ReaderAt) bool { return beginsWith(file, "\xd0\xcf\x11\xe0") }

// OpenWorkbook refuses a file that would swell, before it unzips any of it.
func OpenWorkbook(file *io.SectionReader) (*Workbook, error) {
	if isOldWorkbook(file) {
		return nil, fault.New(fault.Invalid, "This workbook is in the old .xls format, or has a password. Save it as .xlsx with no password, or as “CSV UTF-8”.")
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errDamaged
	}
	if err := checkSizes(archive); err != nil {
		return nil, err
	}
	if !intact(archive) {
		return nil, errDamaged
	}
	opened, err := excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: streamedFrom})
	book := &Workbook{opened}
	if err == nil && len(book.Sheets()) > 0 && book.spellDatesPlainly() == nil {
		return book, nil
	}
	if opened != nil {
		_ = opened.Close()
	}
	return nil, errDamaged
}

func checkSizes(archive *zip.Reader) error {
	var total, held uint64
	for _, part := range archive.File {
		size, name := part.UncompressedSize64, strings.ToLower(part.Name)
		if total += size; size <= streamedFrom || (!strings.HasPrefix(name, "xl/worksheets/sheet") && name != "xl/sharedstrings.xml") {
			held += size
		}
		var limit string
		switch {
		case size > maxUnzipped || total > maxUnzipped:
			limit = humanize.IBytes(maxUnzipped)
		case held > maxHeld:
			limit = humanize.IBytes(maxHeld) + " for what is not its rows"
		case size > maxHeld && size/maxSwelling > part.CompressedSize64:
			limit = humanize.Comma(maxSwelling) + " times its size"
		default:
			continue
		}
		return fault.New(fault.TooLarge, "Unzipped, this workbook swells past the limit of %s. Save the sheet of links as “CSV UTF-8”.", limit)
	}
	return nil
}

// intact verifies each part's size and checksum. Excelize would end a damaged sheet early, and say nothing.
func intact(archive *zip.Reader) bool {
	for _, part := range archive.File {
		content, err := part.Open()
		if err != nil {
			return false
		}
		_, err = io.Copy(io.Discard, content)
		if content.Close() != nil || err != nil {
			return false
		}
	}
	return true
}

// Close removes the temporary files.
func (w *Workbook) Close() error { return w.file.Close() }

// Sheets names the sheets that are not hidden.
func (w *Workbook) Sheets() (names []string) {
	for _, name := range w.file.GetSheetList() {
		if visible, _ := w.file.GetSheetVisible(name); visible {
			names = append(names, name)
		}
	}
	return names
}

// Rows reads cells as a spreadsheet shows them, so 007 keeps its zeros, but dates as 2028-10-25 18:00:00.
func (w *Workbook) Rows(sheet string) Rows {
	return func(yield func(Row, error) bool) {
		rows, err := w.file.Rows(sheet)
		if err != nil {
			yield(Row{}, errDamaged)
			return
		}
		defer rows.Close()
		for number := 1; rows.Next(); number++ {
			cells, err := rows.Columns()
			switch {
			case err != nil:
				yield(Row{}, errDamaged)
				return
			case len(cells) > MaxColumns:
				yield(Row{}, TooWide(number))
				return
			case tidy(cells) && !yield(Row{Number: number, Cells: cells}, nil):
				return
			}
		}
		if rows.Error() != nil {
			yield(Row{}, errDamaged)
		}
	}
}

// TooWide refuses a row of more than MaxColumns.
func TooWide(number int) error {
	return fault.New(fault.TooLarge, "Row %d is wider than the limit of %d columns.", number, MaxColumns)
}

// literals are the parts of a number format that do not stand for a part of a date.
var literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)

// spellDatesPlainly replaces the formats of dates in memory. A cell holds the exact day, which 1/2/28 would hide.
func (w *Workbook) spellDatesPlainly() error {
	styles := w.file.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	const day, moment = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
	// ECMA-376 numbers these formats instead of spelling them.
	plain := map[int]string{22: moment}
	for _, id := range []int{14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58} {
		plain[id] = day
	}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			if code := strings.ToLower(literals.ReplaceAllString(format.FormatCode, "")); strings.ContainsAny(code, "dy") {
				plain[format.NumFmtID] = map[bool]string{false: day, true: moment}[strings.Contains(code, "h")]
			}
		}
	}
	ids := map[string]*int{}
	for _, code := range []string{day, moment} {
		style, err := w.file.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return err
		}
		ids[code] = styles.CellXfs.Xf[style].NumFmtID
	}
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID != nil && plain[*style.NumFmtID] != "" {
			styles.CellXfs.Xf[i].NumFmtID = ids[plain[*style.NumFmtID]]
		}
	}
	return nil
}
