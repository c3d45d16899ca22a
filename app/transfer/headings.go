package transfer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terse/app/sheet"
)

// headRows is how far down the headings are looked for.
const headRows = 30

var (
	addressShape = regexp.MustCompile(`(?i)^(https?://|([\pL\d-]+\.)+\pL{2,}(:\d+)?([/?#]|$))`)
	// linkCell also finds a link in a row that was split with the wrong separator.
	linkCell = regexp.MustCompile(`(?i)(^|[,;\t])[ "]*https?://`)
)

// examine works out the layout from the first rows.
func (t *table) examine() error {
	var head []sheet.Row
	size := 0
	for row, err := range t.rows {
		if err != nil {
			return err
		}
		if head, size = append(head, row), size+row.Size(); len(head) == headRows || size > 2*sheet.MaxRowBytes {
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
	amongLinks := false
	for _, row := range head {
		fields := slices.DeleteFunc(recognise(row.Cells), func(field Field) bool { return field == "" })
		known, holdsLink := len(fields), slices.ContainsFunc(row.Cells, linkCell.MatchString)
		// A link's name may be a heading's word, and a heading such as utm.source has the shape of an address.
		doubtful := hasAddress(row) || (amongLinks && !slices.Contains(fields, URL))
		if amongLinks = amongLinks || holdsLink; row.Broken || holdsLink || (doubtful && known < 2) {
			continue
		}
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

// mappedHeadings are the file's own, but for those that would not be read as the preview has mapped them.
func (l Layout) mappedHeadings() []string {
	headings := make([]string, len(l.Columns))
	for i, column := range l.Columns {
		headings[i] = column.Heading
	}
	for i, field := range recognise(headings) {
		if mapped := l.Columns[i].Field; field != mapped {
			headings[i] = cmp.Or(string(mapped), "unread: "+headings[i])
		}
	}
	return headings
}
