package importexport

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terse/app/slugs"
	"terse/internal/spreadsheet"
)

// headRows is how far down the headings are looked for.
const headRows = 30

var (
	// linkCell also finds a link in a row that was split with the wrong separator.
	linkCell = regexp.MustCompile(`(?i)(^|[,;\t])[ "]*https?://`)
	// nameLetters has no count, since regexp would keep a copy of the Unicode tables for each place.
	nameLetters = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)
)

func shapedLikeName(cell string) bool {
	return utf8.RuneCountInString(cell) <= slugs.MaxLength && nameLetters.MatchString(cell)
}

// examine works out the layout from the first rows.
func (t *table) examine() error {
	var head []spreadsheet.Row
	size := 0
	for row, err := range t.rows {
		if err != nil {
			return err
		}
		if head, size = append(head, row), size+row.Size(); len(head) == headRows || size > 2*spreadsheet.MaxRowBytes {
			break
		}
	}
	t.empty = len(head) == 0
	headings, known := knownHeadings(head)
	if ofLog, found := logHeadingsIn(head); found {
		headings, known = ofLog, len(Meanings)
	}
	if t.fit = known*(spreadsheet.MaxColumns+2) + min(len(headings.Cells), spreadsheet.MaxColumns); known == 0 {
		headings, t.fit = t.guessHeadings(head)
	}
	if i := slices.IndexFunc(head, hasAddress); i >= 0 && head[i].Number < headings.Number {
		t.layout.note("The rows above the headings in row %d were left out, though row %d holds an address.", headings.Number, head[i].Number)
	}
	body := slices.DeleteFunc(head, func(row spreadsheet.Row) bool { return row.Number <= headings.Number })
	width := max(len(headings.Cells), 1)
	for _, row := range body {
		if !t.layout.Delimited || len(headings.Cells) == 0 {
			width = max(width, len(row.Cells))
		}
	}
	if width > spreadsheet.MaxColumns {
		return spreadsheet.TooWide(max(headings.Number, 1))
	}
	t.layout.HeadingRow, t.layout.Columns = headings.Number, make([]Column, width)
	for i, field := range recognise(headings.Cells) {
		t.layout.Columns[i] = Column{Heading: fmt.Sprintf("%.100s", headings.Cells[i]), Field: field}
	}
	if t.layout.find(URL) < 0 {
		t.layout.guessDestinations(body)
	}
	if len(headings.Cells) == 0 {
		t.layout.guessNames(body)
	}
	return nil
}

func hasAddress(row spreadsheet.Row) bool {
	for i := range row.Cells {
		if holdsAddress(row, i) {
			return true
		}
	}
	return false
}

// isName leaves numbers out, which may as well be counts, or the end of an address.
func isName(cell string) bool {
	return shapedLikeName(cell) && strings.ContainsFunc(cell, unicode.IsLetter)
}

// knownHeadings returns the row that names the most fields. The destination counts twice.
func knownHeadings(head []spreadsheet.Row) (headings spreadsheet.Row, most int) {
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
func (t *table) guessHeadings(head []spreadsheet.Row) (headings spreadsheet.Row, fit int) {
	first := slices.IndexFunc(head, hasAddress)
	if first < 0 {
		return spreadsheet.Row{}, 0
	}
	width := len(head[first].Cells)
	if first > 0 && width > 1 && len(head[first-1].Cells) >= width {
		return head[first-1], 1
	}
	// Addresses hold commas too. Text is split only if its rows agree and something in them is plainly another cell,
	// or if most end in a name. After a query, that could be one more value.
	agree, apart, named := true, !addressShape.MatchString(head[first].Cells[0]), 0
	for _, row := range head[first:] {
		agree = agree && len(row.Cells) == width
		apart = apart || slices.ContainsFunc(row.Cells[1:], func(cell string) bool { return strings.Contains(cell, " ") })
		if isName(row.Cell(1)) && !strings.ContainsAny(row.Cells[0], "?#") {
			apart, named = true, named+1
		}
	}
	if !t.layout.Delimited || 2*named > len(head[first:]) || (width > 1 && (!t.inAddresses || (agree && apart))) {
		fit = 1
	}
	return spreadsheet.Row{}, fit
}

// guessDestinations chooses a column only if no other could be meant.
func (l Layout) guessDestinations(body []spreadsheet.Row) {
	var candidates []int
	for i, column := range l.Columns {
		holdsAddresses := slices.ContainsFunc(body, func(row spreadsheet.Row) bool { return holdsAddress(row, i) })
		if column.Field == "" && holdsAddresses {
			candidates = append(candidates, i)
		}
	}
	// "Link" is the short one in Bitly's files, and the long one in a list made by hand.
	if i := l.find(ShortLink); len(candidates) == 0 && i >= 0 && normalize(l.Columns[i].Heading) == "link" && l.find(CustomLink) < 0 {
		candidates = append(candidates, i)
	}
	if len(candidates) == 1 {
		l.Columns[candidates[0]].Field = URL
	}
}

// guessNames takes the column after the destinations, if nothing in it is plainly something else.
func (l *Layout) guessNames(body []spreadsheet.Row) {
	column := l.find(URL) + 1
	if column == 0 || column == len(l.Columns) {
		return
	}
	var names []string
	for _, row := range body {
		if cell := row.Cell(column); cell != "" {
			if !shapedLikeName(cell) || slices.Contains(names, cell) {
				return
			}
			names = append(names, cell)
		}
	}
	if slices.ContainsFunc(names, isName) {
		l.Columns[column].Field = Alias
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
