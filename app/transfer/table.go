package transfer

import (
	"io"

	"terse/app/fault"
	"terse/app/sheet"
)

var errNoRows = fault.New(fault.Invalid, "The file has no rows of links.")

// table is one way to read a file: one of its sheets, or its text with one separator.
type table struct {
	rows   sheet.Rows
	layout Layout
	// fit is higher the surer it is that this is the right way.
	fit int
	// inAddresses says that the separator is one that addresses hold too.
	inAddresses bool
}

// readTable finds the table of links in a file, and hands each row beneath its headings to take.
func readTable(file *io.SectionReader, take func(sheet.Row) error) (Layout, error) {
	var candidates []*table
	switch {
	case sheet.IsWorkbook(file):
		book, err := sheet.OpenWorkbook(file)
		if err != nil {
			return Layout{}, err
		}
		defer book.Close()
		for _, name := range book.Sheets() {
			candidates = append(candidates, &table{rows: book.Rows(name), layout: Layout{Sheet: name}})
		}
	case isJSON(file):
		return jsonTable(file).read(take)
	default:
		for _, separator := range []rune{sheet.WholeLines, '\t', ';', ','} {
			candidates = append(candidates, &table{rows: sheet.Text(file, separator), layout: Layout{Delimited: true}, inAddresses: separator != '\t'})
		}
	}
	best, err := choose(candidates)
	if err != nil {
		return Layout{}, err
	}
	return best.read(take)
}

// choose passes over a candidate that cannot be read, such as a chart's sheet, as long as another holds links.
func choose(candidates []*table) (best *table, err error) {
	for _, candidate := range candidates {
		if unreadable := candidate.examine(); unreadable != nil {
			err = unreadable
		} else if best == nil || candidate.fit > best.fit {
			best = candidate
		}
	}
	if err != nil && (best == nil || best.fit == 0) {
		return nil, err
	}
	return best, nil
}

func (t *table) read(take func(sheet.Row) error) (Layout, error) {
	var count, size int
	for row, err := range t.rows {
		if err != nil {
			return Layout{}, err
		}
		if row.Number <= t.layout.HeadingRow {
			continue
		}
		// A workbook can use one long text in every cell, so its own size says little.
		size += row.Size()
		if count++; count > MaxRows {
			return Layout{}, fault.New(fault.TooLarge, "The file has more rows than the limit of 200,000. Split it into smaller files.")
		} else if size > MaxBytes {
			return Layout{}, fault.New(fault.TooLarge, "The cells hold more text than the limit of 50 MiB. Split the file into smaller ones.")
		}
		t.layout.watchDates(row)
		if err := take(row); err != nil {
			return Layout{}, err
		}
	}
	if count == 0 {
		return Layout{}, errNoRows
	}
	return t.layout, nil
}
