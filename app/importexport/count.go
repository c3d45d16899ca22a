package importexport

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxCount leaves room to add counts up, and is exact in JavaScript.
const maxCount = 1e15

var (
	// A count is whole, so a mark before three digits can only group thousands.
	groupedCount = regexp.MustCompile(`^([1-9]\d{0,2}(?:[,. '’]\d{3})+|\d+)(?:[.,]00?)?$`)
	groupMarks   = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// parseCount reads 2041 however a spreadsheet shows it. An empty cell is 0.
func parseCount(text string) (count int64, counted bool) {
	if text == "" {
		return 0, true
	}
	text = norm.NFKC.String(text)
	if parts := groupedCount.FindStringSubmatch(text); parts != nil {
		text = groupMarks.Replace(parts[1])
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number < 0 || number > maxCount || number != math.Trunc(number) {
		return 0, false
	}
	return int64(number), true
}
