package analytics

import "strconv"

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
