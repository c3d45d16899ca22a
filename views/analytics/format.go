package analytics

import (
	"math"
	"strconv"
)

// change is how a figure compares with the one before. A rise from nothing has no percentage.
func change(now, before int64) string {
	switch {
	case now == before:
		return "No change"
	case before == 0:
		return "New"
	case now > before:
		return "↑ " + share(now-before, before)
	default:
		return "↓ " + share(before-now, before)
	}
}

// share is a percentage for people. Anything counted shows as more than nothing.
func share(part, whole int64) string {
	if part*100 < whole {
		return "<1%"
	}
	return strconv.FormatFloat(100*float64(part)/float64(max(whole, 1)), 'f', 0, 64) + "%"
}

// Rate is conversions for each click, as a percentage that keeps the digits of a small one.
func Rate(conversions, clicks int64) string {
	percent := 100 * float64(conversions) / float64(clicks)
	switch {
	case percent > 0 && percent < 0.01:
		return "<0.01%"
	case percent < 1:
		return strconv.FormatFloat(math.Round(percent*100)/100, 'f', -1, 64) + "%"
	}
	return strconv.FormatFloat(math.Round(percent*10)/10, 'f', -1, 64) + "%"
}
