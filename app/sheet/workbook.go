package sheet

import (
	"archive/zip"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"terse/app/fault"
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
	if err := checkContent(archive); err != nil {
		return nil, err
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
