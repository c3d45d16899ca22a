package spreadsheet

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

const maxOverlaid = 1_000_000

// overlay is what a sheet says of its cells apart from their values. Excelize gives it only for a sheet that it has loaded whole.
type overlay struct {
	// links and merges are by row. A merge is listed under its top one.
	links  map[int][]hyperlink
	merges map[int][]area
	count  int
	// shared holds the formulas that were filled into other cells, by their ids.
	shared map[string]hyperlink
	// merged holds the latest merge to begin in each column.
	merged map[int]mergedCell
}

// area counts rows from 1, and columns from 0.
type area struct{ left, top, right, bottom int }

type mergedCell struct {
	text   string
	bottom int
}

func parseArea(cells string) (area, error) {
	from, to, _ := strings.Cut(cells, ":")
	left, top, fromErr := excelize.CellNameToCoordinates(from)
	right, bottom, toErr := excelize.CellNameToCoordinates(cmp.Or(to, from))
	return area{left - 1, top, min(right, MaxColumns) - 1, bottom}, errors.Join(fromErr, toErr)
}

func (w *Workbook) overlayOf(sheet *zip.File) (*overlay, error) {
	found := &overlay{links: map[int][]hyperlink{}, merges: map[int][]area{}, shared: map[string]hyperlink{}, merged: map[int]mergedCell{}}
	if !w.overlaid[sheet] {
		return found, nil
	}
	related, err := w.parts.relationships(nameOf(sheet))
	if err != nil {
		return nil, err
	}
	content, err := sheet.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := found.read(decoder, related); !errors.Is(err, io.EOF) {
		return nil, err
	}
	return found, w.spend(found.count, 0)
}

// read ends with io.EOF if all is well.
func (o *overlay) read(decoder *xml.Decoder, related map[string]relationship) (err error) {
	for row, column := 0, 0; err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			row, column = int(rowNumber(element, int64(row))), 0
		case "c":
			named, _, _ := excelize.CellNameToCoordinates(attribute(element, "r")) // A cell need not say where it is.
			column = max(named, column+1)
		case "f":
			var formula string
			if err = decoder.DecodeElement(&formula, &element); err == nil {
				err = o.addFormula(row, column-1, formula, attribute(element, "si"))
			}
		case "hyperlink":
			target := related[attribute(element, "id")].Target
			if fragment := attribute(element, "location"); target != "" && fragment != "" {
				target += "#" + fragment
			}
			err = o.addLinks(attribute(element, "ref"), target)
		case "mergeCell":
			err = o.addMerge(attribute(element, "ref"))
		}
	}
	return err
}

func (o *overlay) countOne() error {
	if o.count++; o.count > maxOverlaid {
		return swellsPast(humanize.Comma(maxOverlaid) + " hyperlinks and merged cells on one sheet")
	}
	return nil
}

func (o *overlay) addLink(row int, link hyperlink) error {
	o.links[row] = append(o.links[row], link)
	return o.countOne()
}

func (o *overlay) addFormula(row, column int, formula, sharedAs string) error {
	link := hyperlink{column: column, formulaRow: row, formula: formula}
	first, filled := o.shared[sharedAs]
	switch {
	case formula == "" && filled:
		if first.column == column { // Filled sideways, its references would have moved.
			link = first
		}
	case !strings.Contains(strings.ToUpper(formula), "HYPERLINK("):
		return nil
	case sharedAs != "":
		o.shared[sharedAs] = link
	}
	return o.addLink(row, link)
}

func (o *overlay) addLinks(cells, target string) error {
	linked, err := parseArea(cells)
	for column := linked.left; err == nil && column <= linked.right; column++ {
		for row := linked.top; err == nil && row <= linked.bottom; row++ {
			err = o.addLink(row, hyperlink{column: column, target: target})
		}
	}
	return err
}

func (o *overlay) addMerge(cells string) error {
	merge, err := parseArea(cells)
	if err != nil || merge.bottom <= merge.top || merge.left >= MaxColumns {
		return err
	}
	o.merges[merge.top] = append(o.merges[merge.top], merge)
	return o.countOne()
}

// apply completes a row that has been tidied. A cell that is merged downward, such as one end date for several
// links, counts for each of its rows that has something else in it. It returns the bytes of formulas that it read.
func (o *overlay) apply(row *Row, filled bool) (formulaBytes int) {
	for _, merge := range o.merges[row.Number] {
		o.merged[merge.left] = mergedCell{row.Cell(merge.left), merge.bottom}
	}
	if filled {
		for column, above := range o.merged {
			if row.Number <= above.bottom && above.text != "" && row.Cell(column) == "" {
				row.Set(column, above.text)
			}
		}
	}
	for _, link := range o.links[row.Number] {
		row.link(link)
		formulaBytes += len(link.formula)
	}
	return formulaBytes
}
