package transfer

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"terse/app/fault"
	"terse/app/sheet"
)

// headRows is how far down the headings are looked for.
const headRows = 30

var (
	addressShape = regexp.MustCompile(`(?i)^(https?://|([\pL\d-]+\.)+\pL{2,}(:\d+)?([/?#]|$))`)
	errNoRows    = fault.New(fault.Invalid, "The file has no rows of links.")
)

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
		for _, cell := range row.Cells {
			size += len(cell)
		}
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

// examine works out the layout from the first rows.
func (t *table) examine() error {
	var head []sheet.Row
	for row, err := range t.rows {
		if err != nil {
			return err
		}
		if head = append(head, row); len(head) == headRows {
			break
		}
	}
	headings, known := knownHeadings(head)
	if t.fit = known*(sheet.MaxColumns+2) + min(len(headings.Cells), sheet.MaxColumns); known == 0 {
		headings, t.fit = t.guessHeadings(head)
	}
	body := slices.DeleteFunc(head, func(row sheet.Row) bool { return row.Number <= headings.Number })
	width := max(len(headings.Cells), 1)
	for _, row := range body {
		if !t.layout.Delimited || headings.Number == 0 {
			width = max(width, len(row.Cells))
		}
	}
	if width > sheet.MaxColumns {
		return sheet.TooWide(max(headings.Number, 1))
	}
	t.layout.HeadingRow, t.layout.Columns = headings.Number, make([]Column, width)
	for i, field := range recognise(headings.Cells) {
		t.layout.Columns[i] = Column{Heading: fmt.Sprintf("%.100s", headings.Cells[i]), Field: field}
	}
	if t.layout.find(URL) < 0 {
		t.layout.guessDestinations(body)
	}
	return nil
}

func hasAddress(row sheet.Row) bool { return slices.ContainsFunc(row.Cells, addressShape.MatchString) }

// knownHeadings returns the row that names the most fields. The destination counts twice.
func knownHeadings(head []sheet.Row) (headings sheet.Row, most int) {
	for _, row := range head {
		if row.Broken || hasAddress(row) {
			continue
		}
		fields := slices.DeleteFunc(recognise(row.Cells), func(field Field) bool { return field == "" })
		known := len(fields)
		if slices.Contains(fields, URL) {
			known++
		}
		if known > most {
			headings, most = row, known
		}
	}
	return headings, most
}

// guessHeadings takes the row above the first address, in a table of several columns.
func (t *table) guessHeadings(head []sheet.Row) (headings sheet.Row, fit int) {
	first := slices.IndexFunc(head, hasAddress)
	if first < 0 {
		return sheet.Row{}, 0
	}
	width := len(head[first].Cells)
	if first > 0 && width > 1 && len(head[first-1].Cells) >= width {
		return head[first-1], 1
	}
	// Addresses hold commas too. Text is split only if its rows agree, and something in them is plainly another cell.
	agree, apart := true, !addressShape.MatchString(head[first].Cells[0])
	for _, row := range head[first:] {
		agree = agree && len(row.Cells) == width
		apart = apart || slices.ContainsFunc(row.Cells[1:], func(cell string) bool { return strings.Contains(cell, " ") })
	}
	if !t.layout.Delimited || (width > 1 && (!t.inAddresses || (agree && apart))) {
		fit = 1
	}
	return sheet.Row{}, fit
}

// guessDestinations chooses a column only if no other could be meant.
func (l Layout) guessDestinations(body []sheet.Row) {
	var candidates []int
	for i, column := range l.Columns {
		holdsAddresses := slices.ContainsFunc(body, func(row sheet.Row) bool { return addressShape.MatchString(row.Cell(i)) })
		if column.Field == "" && holdsAddresses {
			candidates = append(candidates, i)
		}
	}
	// "Link" is the short one in Bitly's files, and the long one in a list made by hand.
	if i := l.find(ShortLink); len(candidates) == 0 && i >= 0 && plain(l.Columns[i].Heading) == "link" && l.find(CustomLink) < 0 {
		candidates = append(candidates, i)
	}
	if len(candidates) == 1 {
		l.Columns[candidates[0]].Field = URL
	}
}
