package spreadsheet

import (
	"regexp"
	"strings"
)

const (
	// A spreadsheet that splits on semicolons or tabs also starts cells inside ours.
	cellStart = `(^|[;\t\r\n])`
	// Apostrophes already there count as part of the formula, so that Unguard knows which one to take.
	formula = `('*["\p{Zs}]*[-=+@－＝＋＠])`
)

var (
	bare    = regexp.MustCompile(cellStart + formula)
	guarded = regexp.MustCompile(cellStart + `'` + formula)
)

// Guard puts an apostrophe before anything that a spreadsheet would take for a formula.
func Guard(text string) string { return bare.ReplaceAllString(text, "$1'$2") }

// Unguard gives back exactly the text that Guard was given.
func Unguard(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guarded.ReplaceAllString(cell, "$1$2")
}
