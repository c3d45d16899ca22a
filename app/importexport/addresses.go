package importexport

import (
	"regexp"
	"strings"

	"terse/app/destination/utm"
	"terse/internal/spreadsheet"
)

var (
	addressShape = regexp.MustCompile(`(?i)^(https?://|([\pL\d-]+\.)+\pL{2,}(:\d+)?([/?#]|$))`)
	webScheme    = regexp.MustCompile(`(?i)^https?://`)
	// documentName is what is left of a hyperlink in a workbook that was saved as CSV. None of these endings is a domain's.
	documentName = regexp.MustCompile(`(?i)^[^/?#:]+\.(pdf|docx?|xlsx?|pptx?|csv|txt|html?|png|jpe?g|gif|mp[34])$`)
	// gluedCell is the end of a line that could be a cell of its own.
	gluedCell = regexp.MustCompile(`[;,| ]+[\pL\pN][\pL\pN_-]*[;,]*$`)
)

func holdsAddress(row spreadsheet.Row, column int) bool {
	return addressShape.MatchString(row.Cell(column)) || webScheme.MatchString(row.Links[column])
}

// addressIn returns where a cell leads, which its hyperlink says if it has one. What a cell with a hyperlink
// shows, such as Brochure.pdf, may only look like an address.
func addressIn(row spreadsheet.Row, column int) (address string, known bool) {
	shown := row.Cell(column)
	target, linked := row.Links[column]
	switch {
	case !linked || strings.TrimSuffix(target, "/") == shown:
		return shown, !linked || webScheme.MatchString(shown)
	case webScheme.MatchString(target):
		return target, true
	}
	return shown, webScheme.MatchString(shown)
}

// address is the cell of a field that says where visitors go.
func (r *reading) address(field Field) string {
	column, mapped := r.columns[field]
	if _, linked := r.row.Links[column]; !mapped || !linked {
		return r.cell(field)
	}
	address, known := addressIn(r.row, column)
	if shown := r.cell(field); !known {
		r.refuse("Under “%s”, %.40q is a hyperlink with no web address that can be read. Write the address in the cell.",
			r.layout.Name(column), shown)
	} else if webScheme.MatchString(shown) && strings.TrimSuffix(shown, "/") != strings.TrimSuffix(address, "/") {
		r.mend("Under “%s”, it shows %.200q, but its hyperlink to %.200q was taken.", r.layout.Name(column), shown, address)
	}
	return address
}

// shortLink prefers what a cell shows, since its hyperlink may lead straight to the destination.
func (r *reading) shortLink(field Field) string {
	shown := r.cell(field)
	column, mapped := r.columns[field]
	destination, _ := addressIn(r.row, r.layout.find(URL))
	if target := r.row.Links[column]; mapped && webScheme.MatchString(target) && target != destination && !addressShape.MatchString(shown) {
		return target
	}
	return shown
}

func (r *reading) destination() string {
	address := r.address(URL)
	if documentName.MatchString(address) {
		r.refuse("%.80q is the name of a file, and not an address. If it was a hyperlink, import the .xlsx, which keeps those.", address)
	}
	if r.layout.Delimited && r.layout.HeadingRow == 0 && len(r.layout.Columns) == 1 {
		if end := gluedCell.FindString(address); end != "" {
			r.mend("The whole line was taken as its destination, with %.70q. If that is a column of its own, put headings above the rows.", end)
		}
	}
	return r.withUTM(address)
}

// withUTM leaves alone each parameter whose cell is empty.
func (r *reading) withUTM(address string) string {
	values, had := utm.Values{}, utm.Read(address)
	for _, name := range utm.Names {
		if cell := r.cell(Field(name)); cell != "" && cell != strings.TrimSpace(had[name]) {
			if values[name] = cell; had[name] != "" {
				r.mend("Its destination's %s was %.40q, and is now its column's %.40q.", name, had[name], cell)
			}
		}
	}
	return utm.Set(address, values)
}
