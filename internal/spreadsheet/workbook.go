package spreadsheet

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"terse/internal/fault"
)

var errDamaged = fault.New(fault.Invalid,
	"This file is damaged, or is not an .xlsx workbook. Open it in a spreadsheet, and save it as .xlsx or as “CSV UTF-8”.")

// Workbook is an open .xlsx file.
type Workbook struct {
	// Sheets has at least one that is not hidden.
	Sheets              []Sheet
	file                *excelize.File
	parts               parts
	overlaid            map[*zip.File]bool
	rowsRead, bytesRead int
}

// Sheet is one of a workbook's.
type Sheet struct {
	Name   string
	Hidden bool
	part   *zip.File
}

// IsWorkbook reports whether a file begins like a spreadsheet's own, old or new.
func IsWorkbook(file io.ReaderAt) bool { return beginsWith(file, "PK\x03\x04") || isOldWorkbook(file) }

func isOldWorkbook(file io.ReaderAt) bool { return beginsWith(file, "\xd0\xcf\x11\xe0") }

// OpenWorkbook refuses a file that would swell, before it unzips any of it.
func OpenWorkbook(file *io.SectionReader) (*Workbook, error) {
	if isOldWorkbook(file) {
		return nil, fault.New(fault.Invalid,
			"This workbook is in the old .xls format, or has a password. Save it as .xlsx with no password, or as “CSV UTF-8”.")
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errDamaged
	}
	if err := checkSizes(archive); err != nil {
		return nil, err
	}
	book := &Workbook{}
	if book.overlaid, err = checkContent(archive); err != nil {
		return nil, err
	}
	if book.parts, err = partsOf(archive); err != nil {
		return nil, err
	}
	sheetParts, err := book.parts.sheetParts()
	if err != nil {
		return nil, err
	}
	options := excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: streamedFrom}
	book.file, err = excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()), options)
	if err == nil && book.listSheets(sheetParts) && book.spellDatesPlainly() == nil {
		return book, nil
	}
	if book.file != nil {
		_ = book.Close()
	}
	return nil, errDamaged
}

// listSheets finds a workbook unsound if it has no sheet to show, or lists one twice, which would be read twice.
func (w *Workbook) listSheets(partsByID map[string]*zip.File) (sound bool) {
	if w.file.WorkBook == nil {
		return false
	}
	for _, listed := range w.file.WorkBook.Sheets.Sheet {
		sheet := Sheet{Name: listed.Name, Hidden: cmp.Or(listed.State, "visible") != "visible", part: partsByID[listed.ID]}
		if slices.ContainsFunc(w.Sheets, func(other Sheet) bool {
			return strings.EqualFold(other.Name, sheet.Name) || (sheet.part != nil && other.part == sheet.part)
		}) {
			return false
		}
		w.Sheets, sound = append(w.Sheets, sheet), sound || !sheet.Hidden
	}
	return sound
}

// Close removes the temporary files.
func (w *Workbook) Close() error { return w.file.Close() }

// Rows reads cells as a spreadsheet shows them, so 007 keeps its zeros, but dates as 2028-10-25 18:00:00.
func (w *Workbook) Rows(ctx context.Context, sheet Sheet) Rows {
	return func(yield func(Row, error) bool) {
		if err := w.read(ctx, sheet, func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, cmp.Or(ctx.Err(), orDamaged(err)))
		}
	}
}

func (w *Workbook) read(ctx context.Context, sheet Sheet, yield func(Row) bool) error {
	if sheet.part == nil {
		return errDamaged
	}
	over, err := w.overlayOf(sheet.part)
	if err != nil {
		return err
	}
	rows, err := w.file.Rows(sheet.Name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		row := Row{Number: number}
		if row.Cells, err = rows.Columns(); err != nil {
			return err
		}
		if len(row.Cells) > MaxColumns {
			return TooWide(number)
		}
		untidy := row.Size()
		filled := tidy(row.Cells)
		formulas := over.apply(&row, filled)
		if err := cmp.Or(ctx.Err(), w.spend(1, max(untidy, row.Size())+formulas)); err != nil {
			return err
		}
		for i, cell := range row.Cells {
			if isNull(cell) {
				row.Nulls = append(row.Nulls, i)
			}
		}
		if (filled || row.Links != nil) && !yield(row) {
			return nil
		}
	}
	return rows.Error()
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
