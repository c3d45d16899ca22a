package spreadsheet

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxFormulaBytes is what Excel's own limit takes in UTF-8.
const maxFormulaBytes = 32 << 10

// hyperlink is where a cell leads: a target, or else a formula that was written for formulaRow. With neither, that is not known.
type hyperlink struct {
	column, formulaRow int
	target, formula    string
}

var (
	hyperlinkCall = regexp.MustCompile(`(?i)^[\s=]*HYPERLINK\(`)
	// formulaTerm is a text or a cell, with the sign after it.
	formulaTerm = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|(\$?[A-Z]{1,3}\d+))\s*([&,)])`)
)

// leadsTo works out a formula whose address joins texts and cells of its own row. It is empty for any other.
func (l hyperlink) leadsTo(row Row) string {
	call := hyperlinkCall.FindString(l.formula)
	if call == "" || len(l.formula) > maxFormulaBytes {
		return l.target
	}
	var address strings.Builder
	for rest := l.formula[len(call):]; address.Len() <= maxFormulaBytes; {
		term := formulaTerm.FindStringSubmatch(rest)
		if term == nil {
			break
		}
		if address.WriteString(strings.ReplaceAll(term[1], `""`, `"`)); term[2] != "" {
			column, number, err := excelize.CellNameToCoordinates(term[2])
			if err != nil || number != l.formulaRow {
				break
			}
			address.WriteString(row.Cell(column - 1))
		}
		if rest = rest[len(term[0]):]; term[3] != "&" {
			return strings.TrimSpace(address.String())
		}
	}
	return ""
}

// link passes over a hyperlink on a cell that shows nothing, which is left from a cleared cell, unless it is a
// formula whose result was not saved.
func (r *Row) link(link hyperlink) {
	shown := r.Cell(link.column)
	if link.column < 0 || link.column >= MaxColumns || (shown == "" && link.formula == "") {
		return
	}
	if target := link.leadsTo(*r); shown != "" || target != "" {
		if r.Links == nil {
			r.Links = map[int]string{}
		}
		r.Set(link.column, shown)
		r.Links[link.column] = target
	}
}
